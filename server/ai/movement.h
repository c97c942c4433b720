#pragma once

#include <memory>
#include <span>

#include "ai/horde.h"
#include "navigation/targets.h"
#include "navigation/terrain.h"
#include "physics/crowd.h"
#include "physics/workers.h"

namespace throng {

// Carries out the horde's orders. A tick calls the four phases in this order. The references must
// outlive it, and the terrain must have been built for the radius of every kind that walks.
class Movement {
 public:
  Movement(std::span<const EnemyKind> kinds, uint32_t tick_rate, const Terrain& terrain,
           const Targets& targets, const Workers& workers);
  ~Movement();

  // Grows the shared fields under their budget. It notices changed targets and blockers itself.
  void refresh_fields(const Horde& horde);
  // Gives the enemies that are due a target, and the next point to head for.
  void route(Horde& horde);
  // Turns each enemy, and works out the step that it wants.
  void steer(Horde& horde);
  // Takes those steps among walls, players and each other. It may change every index.
  void collide(Horde& horde);

  const Crowd& crowd() const;
};

}  // namespace throng
