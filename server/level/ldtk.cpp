#include <map>

#include "level/limits.h"
#include "level/readers.h"
#include "level/text.h"

namespace throng::levels {
namespace {

Point point_of(Node pair) { return {pair.number_at(0), pair.number_at(1)}; }

Node choose_level(Node project, std::string_view name, Drawing& drawing) {
  std::vector<Node> levels = project["levels"].children();
  for (const Node world : project["worlds"].children()) {
    for (const Node level : world["levels"].children()) levels.push_back(level);
  }
  if (levels.empty()) fail("the project has no levels");
  std::vector<std::string> names;
  for (const Node level : levels) {
    names.emplace_back(level["identifier"].text());
    if (!name.empty() && (folded(names.back()) == folded(name) || level["iid"].text() == name))
      return level;
  }
  if (!name.empty())
    fail("no level is named " + in_quotes(name) + "; the project has " + listed(names));
  if (levels.size() > 1) {
    drawing.notes.push_back("using the first of the levels " + listed(names) +
                            "; choose another with ldtk_level = " + in_quotes(names[1]));
  }
  return levels[0];
}

class LevelReader {
 public:
  LevelReader(Node definitions, Drawing& drawing) : drawing_(drawing) {
    drawing_.tiles.emplace_back();  // kUntagged.
    for (const Node layer : definitions["layers"].children()) define_values(layer);
    for (const Node tileset : definitions["tilesets"].children()) define_tags(tileset);
  }

  void read_layer(Node node) {
    const double grid = node.positive("__gridSize");
    Layer layer{.tags = {.name = std::string(node["__identifier"].text())},
                .offset = {node["__pxTotalOffsetX"].number(), node["__pxTotalOffsetY"].number()},
                .cell_size = {grid, grid}};
    tally_.add(layer.tags);
    const std::string type = folded(node["__type"].text());
    if (type == "entities") {
      layer.type = Layer::kObjects;
      for (const Node entity : node["entityInstances"].children()) {
        layer.objects.push_back(read_entity(entity, layer.cell_size));
      }
    } else if (type == "intgrid") {
      // Its automatic tiles are art, to which the layer's name does not apply.
      Layer art{.offset = layer.offset, .cell_size = layer.cell_size};
      read_tiles(node, art);
      if (!art.chunks.empty()) drawing_.layers.push_back(std::move(art));
      layer.type = Layer::kValues;
      read_values(node, layer);
    } else if (type == "tiles" || type == "autolayer") {
      read_tiles(node, layer);
    } else {
      fail("unknown type " + in_quotes(type));
    }
    drawing_.layers.push_back(std::move(layer));
    kLayers.check(drawing_.layers.size());
  }

 private:
  static constexpr Cell kUntagged = 1;
  using Key = std::pair<int64_t, int64_t>;  // A definition's uid, and a value or tile within it.

  Cell cell_for(std::map<Key, Cell>& known, Key key) {
    const auto [entry, is_new] = known.try_emplace(key, drawing_.tiles.size());
    if (is_new) drawing_.tiles.emplace_back();
    kTileKinds.check(drawing_.tiles.size());
    return entry->second;
  }

  Cell value_cell(int64_t layer, int64_t value) {
    const Cell cell = cell_for(values_, {layer, value});
    std::vector<Property>& properties = drawing_.tiles[cell].tags.properties;
    if (properties.empty()) properties.push_back({"value", std::to_string(value)});
    return cell;
  }

  void add_class(Cell cell, std::string_view name) {
    if (name.empty()) return;
    tally_.add(Tags{.classes = {std::string(name)}});
    drawing_.tiles[cell].tags.classes.emplace_back(name);
  }

  void define_values(Node layer) {
    std::map<int64_t, std::string_view> groups;
    for (const Node group : layer["intGridValuesGroups"].children()) {
      groups[group["uid"].whole()] = group["identifier"].text();
    }
    const int64_t uid = layer["uid"].whole();
    int64_t place = 0;  // Early versions number the values by their order.
    for (const Node value : layer["intGridValues"].children()) {
      const Cell cell = value_cell(uid, value["value"].whole(++place));
      add_class(cell, value["identifier"].text());
      add_class(cell, groups[value["groupUid"].whole()]);
    }
  }

  void define_tags(Node tileset) {
    const int64_t uid = tileset["uid"].whole();
    for (const Node tag : tileset["enumTags"].children()) {
      const std::string_view name = tag["enumValueId"].text();
      for (const uint32_t id : tag["tileIds"].whole_numbers())
        add_class(cell_for(tagged_, {uid, id}), name);
    }
  }

  void read_values(Node node, Layer& layer) {
    const int64_t width = node["__cWid"].whole();
    const int64_t height = node["__cHei"].whole();
    tally_.add_tiles(width, height);
    if (!node["intGridCsv"])
      fail(R"("intGridCsv" is missing; save the project with LDtk 0.8 or later)");
    const std::span<const uint32_t> values = node["intGridCsv"].whole_numbers();
    if (std::ssize(values) != width * height) {
      fail("the IntGrid holds " + counted(values.size(), "value") + ", but has " +
           counted(width * height, "cell"));
    }
    const int64_t uid = node["layerDefUid"].whole();
    Chunk& chunk = layer.chunks.emplace_back(Chunk{.width = static_cast<size_t>(width)});
    chunk.cells.reserve(values.size());
    for (const uint32_t value : values)
      chunk.cells.push_back(value == 0 ? 0 : value_cell(uid, value));
  }

  // Tiles are listed singly, and may be stacked, so each run along a row becomes a chunk.
  void read_tiles(Node node, Layer& layer) {
    const int64_t tileset = node["__tilesetDefUid"].whole();
    for (const char* key : {"gridTiles", "autoLayerTiles"}) {
      for (const Node tile : node[key].children()) {
        const Point pixels = point_of(tile["px"]);
        const Point at{pixels.x / layer.cell_size.x, pixels.y / layer.cell_size.y};
        const auto found = tagged_.find({tileset, tile["t"].whole(-1)});
        const Chunk* last = layer.chunks.empty() ? nullptr : &layer.chunks.back();
        if (last == nullptr || at != last->corner + Point{static_cast<double>(last->width), 0}) {
          layer.chunks.push_back({.corner = at});
        }
        layer.chunks.back().cells.push_back(found == tagged_.end() ? kUntagged : found->second);
        ++layer.chunks.back().width;
      }
    }
  }

  Object read_entity(Node node, Point cell_size) {
    const std::string identifier(node["__identifier"].text());
    Object object{.tags = {.classes = {identifier}}, .id = ++entity_count_};
    within("entity " + in_quotes(identifier), [&] {
      const Point size{node["width"].number(), node["height"].number()};
      const Point pivot = node["__pivot"] ? point_of(node["__pivot"]) : Point{};
      object.shape = Shape::box(point_of(node["px"]) - pivot * size, size);
      for (const Node tag : node["__tags"].children()) object.tags.classes.emplace_back(tag.text());
      for (const Node field : node["fieldInstances"].children())
        read_field(field, cell_size, object);
    });
    tally_.add(object.tags);
    tally_.add_shape(object.shape.points.size() + object.path.size());
    return object;
  }

  static void read_field(Node field, Point cell_size, Object& object) {
    const std::string name(field["__identifier"].text());
    const Node value = field["__value"];
    if (field["__type"].text() == "Array<Point>") {
      if (!object.path.empty()) return;
      for (const Node point : value.children()) {
        if (!point["cx"]) continue;
        object.path.push_back(Point{point["cx"].number() + 0.5, point["cy"].number() + 0.5} *
                              cell_size);
      }
    } else if (value.is(Document::kString) || value.is(Document::kNumber)) {
      if (folded(name) == "name") object.tags.name = trimmed(value.as_string());
      object.tags.properties.push_back({name, value.as_string()});
    }
  }

  Drawing& drawing_;
  Tally tally_;
  std::map<Key, Cell> values_;
  std::map<Key, Cell> tagged_;
  int64_t entity_count_ = 0;
};

}  // namespace

bool is_ldtk(Node root) { return root["defs"] || root["levels"] || root["layerInstances"]; }

Drawing read_ldtk(Node root, const std::filesystem::path& path, LevelFiles& files,
                  std::string_view level_name) {
  if (root["layerInstances"]) {
    fail("this is one level of an LDtk project; name the project's .ldtk file, with ldtk_level = " +
         in_quotes(root["identifier"].text()));
  }
  Drawing drawing;
  drawing.pixels_per_unit = root.positive("defaultGridSize");
  Node level = choose_level(root, level_name, drawing);
  LevelReader reader(root["defs"], drawing);
  within("level " + in_quotes(level["identifier"].text()), [&] {
    const std::string_view external = level["externalRelPath"].text();
    if (!level["layerInstances"] && !external.empty())
      level = files.follow(external, path).document.root();
    if (!level["layerInstances"]) fail(R"("layerInstances" is missing)");
    drawing.high = {level.positive("pxWid"), level.positive("pxHei")};
    for (const Node layer : level["layerInstances"].children()) {
      within("layer " + in_quotes(layer["__identifier"].text()), [&] { reader.read_layer(layer); });
    }
  });
  return drawing;
}

}  // namespace throng::levels
