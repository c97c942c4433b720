#pragma once

#include <cstdint>
#include <vector>

#include "geometry/vec2.h"

namespace throng {

// An index into Targets. It stays the same for as long as its target is there.
using TargetSlot = uint16_t;
constexpr TargetSlot kNoTarget = 0xffff;

// A player or a lure.
struct Target {
  Vec2 position;
  Vec2 velocity;           // Units a second.
  float radius = 0;        // 0 for a lure.
  uint32_t player_id = 0;  // 0 for a lure.
  uint16_t group = 0;      // A lure's group, numbered by the world. 0 is no group.
  bool present = false;    // False for a slot that is free.
  uint32_t lure_id = 0;
};

using Targets = std::vector<Target>;

// Which targets a kind follows.
struct TargetFilter {
  enum Rule : uint8_t { kAny, kPreferPlayers, kPreferLures, kOnlyPlayers, kOnlyLures, kOnlyGroup };
  Rule rule = kAny;
  uint16_t group = 0;

  friend bool operator==(TargetFilter, TargetFilter) = default;

  bool accepts(const Target& target) const {
    if (!target.present) return false;
    if (target.player_id != 0) return rule != kOnlyLures && rule != kOnlyGroup;
    return rule != kOnlyPlayers && (rule != kOnlyGroup || target.group == group);
  }

  // A second choice is followed only when no first choice can be reached.
  bool is_second_choice(const Target& target) const {
    return rule == (target.player_id != 0 ? kPreferLures : kPreferPlayers);
  }
};

}  // namespace throng
