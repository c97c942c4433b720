#include "library/ground.h"

#include "geometry/walls.h"

namespace throng::client {
namespace {

throng::Vec2 convert(Vec2 point) { return {point.x, point.y}; }

throng::Outline convert(const Outline& outline) {
  throng::Outline result{.closed = outline.closed};
  result.points.reserve(outline.points.size());
  for (const Vec2 point : outline.points) result.points.push_back(convert(point));
  return result;
}

}  // namespace

Ground::Ground(const Level& level) {
  std::vector<throng::Outline> outlines;
  for (const Outline& wall : level.walls) {
    if (!wall.points.empty()) outlines.push_back(convert(wall));
  }
  walls_ =
      std::make_shared<Walls>(Rect{convert(level.top_left), convert(level.bottom_right)}, outlines);
}

void Ground::set_blockers(std::span<const Blocker> blockers) {
  std::vector<throng::Outline> closed;
  for (const Blocker& blocker : blockers) {
    if (!blocker.open) closed.push_back(convert(blocker.outline));
  }
  if (std::ranges::equal(closed, walls_->blockers())) return;
  auto walls = std::make_shared<Walls>(*walls_);
  walls->set_blockers(closed);
  walls_ = std::move(walls);
}

bool Ground::is_solid(Vec2 point) const { return walls_->is_solid(convert(point)); }

float Ground::sweep(Vec2 from, Vec2 to, float radius) const {
  return walls_->sweep(convert(from), convert(to), radius);
}

Vec2 Ground::slide(Vec2 from, Vec2 step, float radius) const {
  const throng::Vec2 end = walls_->slide(convert(from), convert(step), radius);
  return {end.x, end.y};
}

}  // namespace throng::client
