#pragma once

#include <optional>

#include "geometry/vec2.h"

namespace throng {

// Ax + By + C = 0, where (A, B) is the unit normal.
struct Line {
  Vec2 normal;
  double c = 0;  // As a float it would cost a thousandth of a unit in a level's far corner.

  float signed_distance(Vec2 p) const {
    return static_cast<float>(double{normal.x} * p.x + double{normal.y} * p.y + c);
  }
};

// Equal points have no line.
inline std::optional<Line> line_through(Vec2 p, Vec2 q) {
  const float size = distance(p, q);
  if (size < 1e-6F) return std::nullopt;
  const Vec2 normal = perpendicular(q - p) / size;
  return Line{normal, -(double{normal.x} * p.x + double{normal.y} * p.y)};
}

}  // namespace throng
