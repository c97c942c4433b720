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

// What one enemy remembers. Plain followers never touch theirs.
struct Mind {
  Vec2 home;
};

}  // namespace throng
