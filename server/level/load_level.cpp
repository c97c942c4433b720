#include "level/load_level.h"

#include <utility>

#include "level/places.h"
#include "level/readers.h"
#include "level/text.h"
#include "level/wall_choice.h"
#include "level/wall_outlines.h"

namespace throng {
namespace {

using namespace levels;

Drawing read_drawing(const std::filesystem::path& path, LevelFiles files,
                     const LevelOptions& options) {
  const auto expect_no_level_name = [&] {
    if (!options.ldtk_level.empty()) fail("ldtk_level is set, but this is not an LDtk project");
  };
  Document document;
  // The text is freed before the tiles are unpacked.
  if (const std::string text = files.read(path); is_moving_ai(text)) {
    expect_no_level_name();
    return read_moving_ai(text);
  } else {
    document = files.parse(text);
  }
  if (is_ldtk(document.root())) return read_ldtk(document.root(), path, files, options.ldtk_level);
  expect_no_level_name();
  return read_tiled(document.root(), path, files);
}

LoadedLevel load(const std::filesystem::path& path, LevelFiles files, const LevelOptions& options) {
  return within(printable(path.string()), [&] {
    const Drawing drawing = read_drawing(path, std::move(files), options);
    LoadedLevel loaded{.level = {.bounds = drawing.bounds(),
                                 .pixels_per_unit = static_cast<float>(drawing.pixels_per_unit)},
                       .notes = drawing.notes};
    const WallChoice choice = choose_walls(drawing, options.walls);
    loaded.notes.insert(loaded.notes.end(), choice.notes.begin(), choice.notes.end());
    loaded.warnings = choice.warnings;
    loaded.level.walls = wall_outlines(drawing, choice);
    add_places(drawing, choice, loaded);
    return loaded;
  });
}

}  // namespace

LoadedLevel load_level(const std::filesystem::path& file, const LevelOptions& options) {
  return load(file, LevelFiles(), options);
}

LoadedLevel load_level_text(std::string_view text, const std::string& name,
                            const LevelOptions& options,
                            std::map<std::string, std::string> others) {
  others[name] = text;
  return load(name, LevelFiles(others), options);
}

}  // namespace throng
