#pragma once

#include <memory>
#include <span>

#include "throng/room.h"

namespace throng {
class Walls;
}

namespace throng::client {

// The server's own wall geometry, in the library's types. Copies share the level's walls.
class Ground {
 public:
  explicit Ground(const Level& level);

  void set_blockers(std::span<const Blocker> blockers);

  bool is_solid(Vec2 point) const;
  float sweep(Vec2 from, Vec2 to, float radius) const;
  Vec2 slide(Vec2 from, Vec2 step, float radius) const;

 private:
  std::shared_ptr<const Walls> walls_;
};

}  // namespace throng::client
