#include "level/readers.h"
#include "level/text.h"

namespace throng::levels {
namespace {

class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  // The next that is not blank, or an empty one at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      const size_t end =
          std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) -
          rest_.begin();
      const std::string_view line = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(end);
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
      ++number_;
      if (!line.empty()) return line;
    }
    return {};
  }
  [[noreturn]] void refuse(const std::string& cause) const {
    fail("line " + std::to_string(number_) + ": " + cause);
  }

 private:
  std::string_view rest_;
  size_t number_ = 0;
};

Point read_header(Lines& lines) {
  Point size;
  for (std::string line = folded(lines.next()); line != "map"; line = folded(lines.next())) {
    if (line.starts_with("type")) continue;
    const bool is_width = line.starts_with("width");
    if (!is_width && !line.starts_with("height")) {
      lines.refuse(R"(expected "type", "height", "width" or "map", not )" + in_quotes(line));
    }
    const double value = number_in(line.substr(is_width ? 5 : 6)).value_or(0);
    if (value < 1 || value > 1e9 || value != std::floor(value)) {
      lines.refuse(in_quotes(line) + " should give a whole number from 1 to 4096");
    }
    (is_width ? size.x : size.y) = value;
  }
  if (size.x == 0 || size.y == 0) lines.refuse("the header needs a height and a width");
  return size;
}

enum Terrain : Cell { kFree, kVoid, kTree, kWater };

Cell terrain_of(char letter, const Lines& lines) {
  switch (letter) {
    case '.':
    case 'G':
    case 'g':
    case 'S':
    case 's':
      return kFree;
    case '@':
    case 'O':
    case 'o':
      return kVoid;
    case 'T':
    case 't':
      return kTree;
    case 'W':
    case 'w':
      return kWater;
    default:
      lines.refuse("unknown terrain " + in_quotes({&letter, 1}) +
                   "; . G S are free, and @ O T W solid");
  }
}

}  // namespace

bool is_moving_ai(std::string_view text) {
  const std::string start = folded(trimmed(text).substr(0, 6));
  return start.starts_with("type") || start.starts_with("height") || start.starts_with("width");
}

Drawing read_moving_ai(std::string_view text) {
  Lines lines(text);
  Drawing drawing;
  drawing.high = read_header(lines);
  const auto width = static_cast<size_t>(drawing.high.x);
  const auto height = static_cast<size_t>(drawing.high.y);
  Tally().add_tiles(width, height);
  for (const char* name : {"void", "tree", "water"}) {
    drawing.tiles.push_back({.tags = {.classes = {name}}});
  }

  Chunk chunk{.width = width};
  chunk.cells.reserve(std::min(width * height, text.size()));
  for (size_t y = 0; y < height; ++y) {
    const std::string_view row = lines.next();
    if (row.empty())
      lines.refuse("the map is cut short: it has " + counted(y, "row") + " of " +
                   with_commas(height));
    if (row.size() != width) {
      lines.refuse("the row has " + counted(row.size(), "cell") + ", but the width is " +
                   with_commas(width));
    }
    for (const char letter : row) chunk.cells.push_back(terrain_of(letter, lines));
  }
  if (!lines.next().empty()) lines.refuse("more rows than the height of " + with_commas(height));

  drawing.layers.push_back({.tags = {.name = "collision"}, .cell_size = {1, 1}});
  drawing.layers[0].chunks.push_back(std::move(chunk));
  return drawing;
}

}  // namespace throng::levels
