#pragma once

#include <vector>

#include "ai/horde.h"
#include "navigation/targets.h"

namespace throng {

// Gives players and lures their slots among the Targets, and works out how fast each is going.
class TargetTable {
 public:
  TargetTable(Horde& horde, uint32_t tick_rate);

  const Targets& all() const { return targets_; }
  bool empty() const { return present_ == 0; }

  TargetSlot add(const Target& target);
  void remove(TargetSlot slot);
  void move(TargetSlot slot, Vec2 to) { targets_[slot].position = to; }
  // A jump, which says nothing of its velocity.
  void place(TargetSlot slot, Vec2 at);

  // Call before each tick's movement.
  void update();

 private:
  struct Track {
    Vec2 position;
    uint32_t still_ticks = 0;
  };
  void forget_removed();

  Horde& horde_;
  uint32_t tick_rate_;
  Targets targets_;
  std::vector<Track> tracks_;
  std::vector<TargetSlot> removed_;  // Enemies may still refer to these.
  std::vector<TargetSlot> free_;
  size_t present_ = 0;
};

}  // namespace throng
