#include "world/way_out.h"

#include <algorithm>

#include "world/move_judge.h"

namespace throng {
namespace {

// The nearest exits are all tried, and then an even sample of the rest, which bounds the cost.
constexpr size_t kNearestExits = 6;
constexpr size_t kSampledExits = 12;
// Enough to follow a corridor round a bend or two.
constexpr int kMaxSlides = 3;

// A place just off each side of each of the blocker's edges, nearest first.
std::vector<Vec2> exits_of(const Outline& blocker, Vec2 centre, float radius) {
  std::vector<Vec2> exits;
  const auto& points = blocker.points;
  for (size_t edge = blocker.closed ? 0 : 1; edge < points.size(); ++edge) {
    const Vec2 p = points[(edge + points.size() - 1) % points.size()];
    const Vec2 q = points[edge];
    const Vec2 along = normalised(q - p);
    const Vec2 foot = p + along * std::clamp(dot(centre - p, along), 0.0F, distance(p, q));
    exits.push_back(foot + perpendicular(along) * radius);
    exits.push_back(foot - perpendicular(along) * radius);
  }
  std::erase_if(exits, [&](Vec2 exit) { return encloses(blocker, exit); });
  std::ranges::stable_sort(exits, {}, [&](Vec2 exit) { return length_squared(exit - centre); });
  return exits;
}

}  // namespace

Vec2 way_out(const Walls& before, const Walls& after, const Outline& blocker, Vec2 centre,
             float radius) {
  const Vec2 aside = after.is_solid(centre) ? centre : after.push_out(centre, radius);
  if (has_room(after, aside, radius)) return aside;

  const std::vector<Vec2> exits = exits_of(blocker, centre, radius);
  const size_t stride = exits.size() / kSampledExits + 1;
  for (size_t i = 0; i < exits.size(); i += i < kNearestExits ? 1 : stride) {
    Vec2 reached = centre;
    for (int slides = 0; slides < kMaxSlides; ++slides) {
      reached = before.slide(reached, exits[i] - reached, radius);
      if (after.is_solid(reached)) continue;
      const Vec2 clear = after.push_out(reached, radius);
      if (has_room(after, clear, radius)) return clear;
    }
  }
  return aside;
}

}  // namespace throng
