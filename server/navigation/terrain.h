#pragma once

#include <cstdint>
#include <span>

#include "geometry/walls.h"

namespace throng {

// A stretch of ground within which a body of some radius can walk from anywhere to anywhere.
using Region = uint32_t;
constexpr Region kNoRegion = 0;

// A level's walls, prepared for bodies of certain radii. Building one is slow and copying one is
// cheap, so each room copies the level's; a copy takes memory of its own only once it has blockers.
class Terrain {
 public:
  Terrain(const Walls& walls, std::span<const float> radii);

  const Walls& walls() const;

  // Replaces the closed doors and other blockers. The cost follows the size of what changed.
  void set_blockers(std::span<const Outline> blockers);

  // As Walls::is_clear, but quick across open ground. It may run on several threads at once.
  bool is_clear(Vec2 from, Vec2 to, float radius) const;

  // The rest takes one of the constructor's radii, and is for one thread at a time.

  // kNoRegion where such a body has no room.
  Region region_at(Vec2 point, float radius) const;
  // Regions are numbered from 1 to this, largest first.
  Region region_count(float radius) const;
  // A region is a list of spots, about one to a square unit, at each of which the body fits.
  uint32_t spot_count(Region region, float radius) const;
  Vec2 spot(Region region, uint32_t index, float radius) const;
};

}  // namespace throng
