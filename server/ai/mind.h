#pragma once

#include <cstdint>

#include "geometry/vec2.h"

namespace throng {

// Numbered as on the wire.
enum class EnemyState : uint8_t {
  kIdle = 1,
  kChase,
  kWander,
  kPatrol,
  kSearch,
  kReturn,
  kWindUp,
  kAttack,
  kFlee,
  kStunned,
};

constexpr uint16_t kNoRoute = 0xffff;

// What an enemy is told as it is spawned.
struct Briefing {
  uint16_t route = kNoRoute;  // An index into Level::routes. It replaces the kind's.
  bool hunting = false;       // It knows where the targets are until it first sees one.
};

// What one enemy remembers. Plain followers never touch theirs.
struct Mind {
  Vec2 home;
};

}  // namespace throng
