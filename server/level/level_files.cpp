#include "level/level_files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "level/limits.h"
#include "level/text.h"

namespace throng::levels {
namespace {

namespace fs = std::filesystem;

constexpr Limit kPathBytes{4096, "bytes in a path"};

// Windows and macOS ignore case, and macOS spells accents in its own way, so a reference that
// works in the editor may differ from the name on this disk.
fs::path as_on_disk(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return path;
  fs::path found;
  for (const fs::path& part : path) {
    fs::path next = found / part;
    if (!fs::exists(next, error)) {
      const std::string wanted = folded(part.string());
      std::vector<fs::path> alike;
      for (const auto& entry : fs::directory_iterator(found.empty() ? "." : found, error)) {
        const fs::path name = entry.path().filename();
        if (folded(name.string()) == wanted) alike.push_back(found / name);
      }
      if (alike.size() != 1) return path;
      next = alike[0];
    }
    found = next;
  }
  return found;
}

}  // namespace

std::string LevelFiles::read(const fs::path& path) {
  if (texts_ != nullptr) {
    const auto found = texts_->find(path.string());
    if (found == texts_->end()) fail("no such file");
    kFileBytes.check(bytes_ += found->second.size());
    return to_utf8(found->second);
  }
  const fs::path actual = as_on_disk(path);
  std::error_code error;
  const fs::file_status status = fs::status(actual, error);
  if (status.type() == fs::file_type::not_found) fail("no such file");
  if (error) fail("cannot be read: " + error.message());
  if (!fs::is_regular_file(status))
    fail(fs::is_directory(status) ? "a folder, not a file" : "not a plain file");
  const size_t size = fs::file_size(actual);
  kFileBytes.check(bytes_ += size);
  std::string bytes(size, '\0');
  std::ifstream stream(actual, std::ios::binary);
  if (!stream.read(bytes.data(), std::ssize(bytes))) {
    fail("cannot be read: " + std::generic_category().message(errno));
  }
  return to_utf8(std::move(bytes));
}

Document LevelFiles::parse(std::string_view text) {
  Document document = Document::parse(text);
  kValues.check(values_ += document.value_count());
  return document;
}

const LevelFiles::File& LevelFiles::follow(std::string_view reference, const fs::path& from) {
  kPathBytes.check(reference.size());
  std::string relative(reference);
  std::ranges::replace(relative, '\\', '/');
  const fs::path path = from.parent_path() / relative;
  // The disk is given the path as written, since ".." after a symbolic link is not lexical.
  const fs::path key = path.lexically_normal();
  if (const auto found = parsed_.find(key); found != parsed_.end()) return found->second;
  kFiles.check(parsed_.size() + 1);
  Document document =
      within(printable(key.string()), [&] { return parse(read(texts_ != nullptr ? key : path)); });
  return parsed_.emplace(key, File{path, std::move(document)}).first->second;
}

}  // namespace throng::levels
