#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "geometry/vec2.h"

namespace throng {

// Every column has at least this many readable elements past the last body, so that a vector kernel
// needs no scalar tail.
constexpr size_t kColumnPadding = 64;

constexpr float kMinRadius = 0.05F;
constexpr float kMaxRadius = 8;
constexpr float kMaxMass = 1000;
constexpr float kMinMass = 0.01F;

// What collision knows of a kind of enemy.
struct Build {
  float radius = 0.4F;
  float mass = 1;
  bool flying = false;  // Over walls, players and walkers: it meets only the bounds and flyers.
};

// A body that enemies keep out of, and never move.
struct Obstacle {
  Vec2 position;
  float radius = 0;
};

// The columns that collision reads and writes, all indexed alike.
struct Bodies {
  size_t count = 0;
  std::vector<float> x, y;
  std::vector<uint8_t> kind;

  Vec2 position(size_t i) const { return {x[i], y[i]}; }
};

}  // namespace throng
