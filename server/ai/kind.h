#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "geometry/angle.h"
#include "navigation/targets.h"
#include "physics/bodies.h"

namespace throng {

constexpr size_t kMaxKinds = 64;
constexpr uint32_t kMaxHealth = 1'000'000;

// How a kind hurts players. It does no harm while `damage` is 0.
struct EnemyAttack {
  uint32_t damage = 0;
  float reach = 0.3F;  // From edge to edge.
  float wind_up = 0.3F;
  float cooldown = 1;
  float projectile_speed = 0;  // Above 0, it fires instead of striking.
  float projectile_radius = 0.15F;
};

// One [enemy.NAME] of a world file. Durations are in seconds, and angles in radians.
struct EnemyKind {
  std::string name;
  Build build;
  float speed = 3;
  float turn_rate = 2 * kPi;
  uint32_t health = 100;
  TargetFilter targets;
  float sight_range = 0;  // 0: it knows where every target is.
  float field_of_view = 2 * kPi;
  EnemyAttack attack;
};

}  // namespace throng
