#pragma once

#include <optional>

#include "navigation/sweep.h"
#include "navigation/terrain.h"

namespace throng {

// The next point on a path, which a body can walk straight to.
struct Waypoint {
  Vec2 point;
  float way_beyond = 0;
};

// Whether a body can walk in a straight line until it touches the target.
bool can_walk_up_to(const Terrain& terrain, Vec2 from, float radius, const Target& target);

// Follows the sweep downhill from `start`, a settled node that the body can walk to. There is no
// waypoint at the bottom.
std::optional<Waypoint> waypoint_down(const Terrain& terrain, const NavGrid& grid,
                                      const Sweep& sweep, Cell start, Vec2 position, float radius);

}  // namespace throng
