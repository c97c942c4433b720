#include "level/load_level.h"

#include <utility>

#include "geometry/walls.h"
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
  std::string text = files.read(path);
  const bool is_text_map = is_moving_ai(text);
  const Document document = is_text_map ? Document() : files.parse(std::exchange(text, {}));
  if (!is_text_map && is_ldtk(document.root()))
    return read_ldtk(document.root(), path, files, options.ldtk_level);
  if (!options.ldtk_level.empty()) fail("ldtk_level is set, but this is not an LDtk project");
  return is_text_map ? read_moving_ai(text) : read_tiled(document.root(), path, files);
}

Rect bounds_of(const Drawing& drawing) {
  const Rect bounds{drawing.in_units(drawing.low), drawing.in_units(drawing.high)};
  const Vec2 size = bounds.size();
  if (!(size.x <= kMaxLevelSide && size.y <= kMaxLevelSide)) {
    fail("past the limit of " + with_commas(static_cast<size_t>(kMaxLevelSide)) +
         " units on a side of the level");
  }
  const Rect limit = Rect::around({}, kMaxCoordinate);
  if (!limit.contains(bounds.low) || !limit.contains(bounds.high)) {
    fail("past the limit of " + with_commas(static_cast<size_t>(kMaxCoordinate)) +
         " units from the origin");
  }
  constexpr float kSmallestSide = 0.25F;  // A map of one flat tile.
  if (size.x < kSmallestSide || size.y < kSmallestSide) fail("the level is too small to stand in");
  return bounds;
}

LoadedLevel load(const std::filesystem::path& path, LevelFiles files, const LevelOptions& options) {
  return within(printable(path.string()), [&] {
    const Drawing drawing = read_drawing(path, std::move(files), options);
    LoadedLevel loaded{.level = {.bounds = bounds_of(drawing),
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
