#pragma once

#include <vector>

#include "geometry/vec2.h"

namespace throng {

// A closed outline bounds something solid. An open one is a wall of no thickness.
struct Outline {
  std::vector<Vec2> points;
  bool closed = true;

  friend bool operator==(const Outline&, const Outline&) = default;
};

Outline outline_of(Rect box);

// The outline must have a point.
Rect bounds_of(const Outline& outline);

// False for an open outline.
bool encloses(const Outline& outline, Vec2 point);

}  // namespace throng
