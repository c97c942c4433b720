#include "level/tiled_elements.h"

#include <numbers>

#include "level/limits.h"
#include "level/text.h"

namespace throng::levels {
namespace {

// How far, in units, a curve's polygon may lie inside it: a twentieth of a usual body's radius.
constexpr double kCurveError = 0.02;
constexpr double kMostStepsInQuarter = 32;

// A box whose corners are quarters of an ellipse with these radii.
Shape rounded_box(Point size, Point radii, double pixels_per_unit) {
  const double radius = std::max(std::abs(radii.x), std::abs(radii.y)) / pixels_per_unit;
  const double wanted = std::numbers::pi / 2 * std::sqrt(radius / (8 * kCurveError));
  const int steps = static_cast<int>(std::clamp(std::ceil(wanted), 3.0, kMostStepsInQuarter));
  const Point far = size - radii;
  const Point centres[] = {far, {radii.x, far.y}, radii, {far.x, radii.y}};
  Shape shape{Shape::kPolygon};
  for (int quarter = 0; quarter < 4; ++quarter) {
    const bool has_side = centres[quarter] != centres[(quarter + 1) % 4];
    for (int step = 0; step < steps + (has_side ? 1 : 0); ++step) {
      const Point direction = Affine::turn(90.0 * quarter + 90.0 * step / steps).x_axis;
      shape.points.push_back(centres[quarter] + direction * radii);
    }
  }
  return shape;
}

std::vector<Point> points_of(Node figure) {
  std::vector<Point> points;
  if (figure.is(Document::kList)) {
    for (const Node point : figure.children()) {
      if (!point["x"] || !point["y"]) fail(R"(a point needs an "x" and a "y")");
      points.push_back({point["x"].number(), point["y"].number()});
    }
    return points;
  }
  std::string_view text = trimmed(figure["points"].text());
  const auto next_number = [&] {
    const std::string_view item = text.substr(0, text.find_first_of(", "));
    const std::optional<double> number = number_in(item);
    if (!number || std::abs(*number) > 1e12)
      fail(in_quotes(item) + " in its points is not a coordinate");
    text = trimmed(text.substr(item.size()));
    if (text.starts_with(',')) text = trimmed(text.substr(1));
    return *number;
  };
  while (!text.empty()) {
    points.push_back({next_number(), next_number()});
    kShapePoints.check(points.size());
  }
  return points;
}

void add_property(std::string_view name, Node value, Tags& tags) {
  if (value.is(Document::kMap)) {
    add_properties(value, tags);  // The members of a custom class.
  } else if (!value.is(Document::kList)) {
    tags.properties.push_back({std::string(name), value.as_string()});
  }
}

}  // namespace

std::vector<Node> items_of(Node parent, std::string_view json_key, std::string_view xml_tag) {
  const Node list = parent[json_key];
  return list ? list.children() : parent.children(xml_tag);
}

void add_properties(Node properties, Tags& tags) {
  for (const Node property : properties.children()) {
    const bool is_listed =
        property.is(Document::kMap) && (property.key().empty() || property.key() == "property");
    if (!is_listed) {
      add_property(property.key(), property, tags);  // JSON before Tiled 1.2, or a class's member.
    } else if (property["type"].text() != "list") {
      add_property(
          property["name"].as_string(),
          property["value"].otherwise(property["properties"]).otherwise(property[Document::kText]),
          tags);
    }
  }
}

Tags tags_of(Node element) {
  Tags tags{.name = std::string(trimmed(element["name"].as_string()))};
  for (const char* key : {"class", "type"}) {
    std::string name(trimmed(element[key].as_string()));
    // In JSON, "type" also tells what an element is.
    const bool is_format = name == "tilelayer" || name == "objectgroup" || name == "group";
    if (!name.empty() && !is_format) tags.classes.push_back(std::move(name));
  }
  add_properties(element["properties"], tags);
  return tags;
}

void inherit(const Tags& from, Tags& tags) {
  if (tags.name.empty()) tags.name = from.name;
  if (tags.classes.empty()) tags.classes = from.classes;
  tags.properties.insert(tags.properties.end(), from.properties.begin(), from.properties.end());
}

void ObjectFields::override_with(Node object) {
  Tags own = tags_of(object);
  inherit(tags, own);
  tags = std::move(own);
  position = {object["x"].number(), object["y"].number()};
  size = {object["width"].number(size.x), object["height"].number(size.y)};
  rotation = object["rotation"].number(rotation);

  // XML has an empty element where JSON has `true`.
  const auto has = [&](const char* key) {
    return object[key].is(Document::kMap) || object[key].flag();
  };
  if (const Node line = object["polygon"].otherwise(object["polyline"])) {
    figure = line.key() == "polygon" ? kPolygon : kPolyline;
    points = points_of(line);
  } else if (has("ellipse")) {
    figure = kEllipse;
  } else if (has("capsule")) {
    figure = kCapsule;
  } else if (has("point")) {
    figure = kPoint;
  } else if (has("text")) {
    figure = kText;
  }
}

Shape ObjectFields::shape(double pixels_per_unit) const {
  if (figure == kPolygon || figure == kPolyline) {
    if (points.size() < 2) return {Shape::kPoint, {points.empty() ? Point{} : points[0]}};
    return {figure == kPolygon ? Shape::kPolygon : Shape::kPolyline, points};
  }
  if (figure == kPoint || size == Point{}) return Shape::box({}, {});
  if (figure == kEllipse) return rounded_box(size, size * Point{0.5, 0.5}, pixels_per_unit);
  if (figure == kCapsule) {
    const double radius = std::min(size.x, size.y) / 2;
    return rounded_box(size, {radius, radius}, pixels_per_unit);
  }
  return Shape::box({}, size);
}

}  // namespace throng::levels
