#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "level/document.h"

namespace throng::levels {

// Finds and reads the files of one level, within the limits on their number and size.
class LevelFiles {
 public:
  struct File {
    std::filesystem::path path;
    Document document;
  };

  // Reads from the disk.
  LevelFiles() = default;
  // Reads only these texts, by name. They must outlive it.
  explicit LevelFiles(const std::map<std::string, std::string>& texts) : texts_(&texts) {}

  // As UTF-8.
  std::string read(const std::filesystem::path& path);
  Document parse(std::string_view text);

  // The file that `reference` names, as written in the file `from`. Each is parsed only once.
  const File& follow(std::string_view reference, const std::filesystem::path& from);

 private:
  const std::map<std::string, std::string>* texts_ = nullptr;
  std::map<std::filesystem::path, File> parsed_;
  size_t bytes_ = 0;
  size_t values_ = 0;
};

}  // namespace throng::levels
