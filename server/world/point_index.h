#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "geometry/vec2.h"

namespace throng {

// Finds which of a few thousand points lie in a box. Add them all, then sort.
class PointIndex {
 public:
  struct Point {
    Vec2 position;
    uint32_t id = 0;
  };

  void clear() { points_.clear(); }
  void add(Vec2 position, uint32_t id = 0) { points_.push_back({position, id}); }
  void sort() {
    std::ranges::sort(points_, [](const Point& a, const Point& b) {
      return std::tie(a.position.x, a.position.y, a.id) <
             std::tie(b.position.x, b.position.y, b.id);
    });
  }

  std::span<const Point> all() const { return points_; }

  template <class Visit>
  void for_each_in(Rect box, Visit&& visit) const {
    auto point = std::ranges::partition_point(
        points_, [&](const Point& each) { return each.position.x < box.low.x; });
    for (; point != points_.end() && point->position.x <= box.high.x; ++point) {
      if (box.contains(point->position)) visit(*point);
    }
  }

  // The distance to the nearest, or `limit` if that is less.
  float gap(Vec2 from, float limit) const {
    for_each_in(Rect::around(from, limit), [&](const Point& point) {
      limit = std::min(limit, distance(from, point.position));
    });
    return limit;
  }

 private:
  std::vector<Point> points_;
};

}  // namespace throng
