#include "geometry/outline.h"

#include "geometry/face.h"

namespace throng {

Outline outline_of(Rect box) {
  return {{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}}};
}

Rect bounds_of(const Outline& outline) {
  Rect box{outline.points.front(), outline.points.front()};
  for (const Vec2 point : outline.points) box = box.including(point);
  return box;
}

bool encloses(const Outline& outline, Vec2 point) {
  if (!outline.closed || outline.points.empty()) return false;
  bool inside = false;
  Vec2 from = outline.points.back();
  for (const Vec2 to : outline.points) {
    inside ^= crosses_left_of(from, to, point);
    from = to;
  }
  return inside;
}

}  // namespace throng
