#pragma once

#include <span>
#include <vector>

#include "ai/horde.h"
#include "physics/crowd.h"

namespace throng {

// Breaks the two deadlocks that a patient crowd falls into. Whoever is held up by somebody coming
// the other way keeps to the right for a while; doing so always would jam doorways. Whoever is
// wedged by a wall with nobody before it in the queue is a stone in an arch, and shoves.
class Jostling {
 public:
  Jostling(std::span<const EnemyKind> kinds, uint32_t tick_rate);

  // Call after each tick's collisions. It looks at a few of the enemies each time.
  void look_ahead(Horde& horde, const Crowd& crowd, const ClearanceMap& clearance);

 private:
  bool has_rival_targets(const Horde& horde) const;
  template <class Test>
  bool any_ahead(const Horde& horde, const Crowd& crowd, size_t i, Test&& test);

  std::span<const EnemyKind> kinds_;
  uint32_t period_;  // In ticks.
  uint32_t turn_ = 0;
  std::vector<uint32_t> near_;
};

}  // namespace throng
