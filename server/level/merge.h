#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/outline.h"

// The union of solid shapes, in whole numbers so that edges which meet cancel exactly.
namespace throng::levels {

constexpr int32_t kStepsPerUnit = 1 << 16;

// No further than 2^30 steps from the origin.
struct GridPoint {
  int32_t x = 0;
  int32_t y = 0;

  friend auto operator<=>(GridPoint, GridPoint) = default;
};

// Twice the signed area of the triangle.
inline double turn_of(GridPoint a, GridPoint b, GridPoint c) {
  const auto from = [](int32_t start, int32_t end) { return static_cast<double>(end) - start; };
  return from(a.x, b.x) * from(a.y, c.y) - from(a.y, b.y) * from(a.x, c.x);
}

struct GridBox {
  GridPoint low;
  GridPoint high;

  friend bool operator==(GridBox, GridBox) = default;
};

struct Solids {
  struct Ring {
    uint32_t size = 0;
    bool convex = false;  // It then has a positive area. Any other is filled by the even-odd rule.
  };

  void add_polygon(std::span<const GridPoint> polygon);

  std::vector<GridBox> boxes;
  std::vector<Ring> rings;
  std::vector<GridPoint> points;  // Of one ring after another.
};

// The closed outlines of everything solid within the bounds. They never cross, and have no seams
// and no points along a straight face. Solids that touch at a corner share an outline.
std::vector<Outline> merge(Solids solids, GridBox bounds);

}  // namespace throng::levels
