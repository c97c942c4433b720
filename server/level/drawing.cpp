#include "level/drawing.h"

#include <numbers>

#include "geometry/walls.h"
#include "level/limits.h"
#include "level/text.h"

namespace throng::levels {

Affine Affine::turn(double clockwise_degrees) {
  const double angle = clockwise_degrees * (std::numbers::pi / 180);
  const Point along{std::cos(angle), std::sin(angle)};
  return {along, {-along.y, along.x}};
}

Affine Affine::then(const Affine& next) const {
  const Affine linear{next.x_axis, next.y_axis};
  return {linear(x_axis), linear(y_axis), next(origin)};
}

Shape Shape::box(Point corner, Point size) {
  if (size == Point{}) return {kPoint, {corner}};
  return {kPolygon, {corner, corner + Point{size.x, 0}, corner + size, corner + Point{0, size.y}}};
}

Point Shape::centre() const {
  Point low = points[0];
  Point high = low;
  for (const Point p : points) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  return (low + high) * Point{0.5, 0.5};
}

const std::string* Tags::property(std::string_view folded_name) const {
  for (const Property& candidate : properties) {
    if (folded(candidate.name) == folded_name) return &candidate.value;
  }
  return nullptr;
}

Affine fit_image(Cell cell, Point from, Point to) {
  Affine fit = Affine::scale({1 / from.x, 1 / from.y});
  if ((cell & kFlipDiagonally) != 0) fit = fit.then({{0, 1}, {1, 0}});
  if ((cell & kFlipAcross) != 0) fit = fit.then({{-1, 0}, {0, 1}, {1, 0}});
  if ((cell & kFlipDown) != 0) fit = fit.then({{1, 0}, {0, -1}, {0, 1}});
  return fit.then(Affine::scale(to));
}

Rect Drawing::bounds() const {
  const Rect bounds{in_units(low), in_units(high)};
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

void Tally::add(const Tags& tags) {
  tag_bytes_ += tags.name.size();
  for (const std::string& name : tags.classes) tag_bytes_ += sizeof(std::string) + name.size();
  for (const Property& property : tags.properties) {
    tag_bytes_ += sizeof property + property.name.size() + property.value.size();
  }
  kTagBytes.check(tag_bytes_);
}

void Tally::add_shape(size_t points) {
  kShapes.check(++shapes_);
  kShapePoints.check(points_ += points);
}

void Tally::add_tiles(int64_t width, int64_t height) {
  if (width < 0 || height < 0) fail("its width and height cannot be negative");
  kTiles.check(width);
  kTiles.check(height);
  kTiles.check(tiles_ += width * height);
}

}  // namespace throng::levels
