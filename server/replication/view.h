#pragma once

#include "geometry/vec2.h"

namespace throng {

// The part of a room that a client is told of.
struct View {
  Vec2 centre;
  float radius = 0;  // 0: the whole room.

  bool is_whole_room() const { return radius <= 0; }

  // What has come within `radius` stays in view out to here, so that nothing flickers at the edge.
  float outer_radius() const { return radius + std::min(radius * 0.1F, 2.0F); }
};

}  // namespace throng
