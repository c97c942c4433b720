#pragma once

#include <cstdint>
#include <variant>

#include "world/views.h"

// The schema documents these, under the same names.
namespace throng {

struct Actor {
  uint32_t player_id = 0;
  uint32_t enemy_id = 0;
  uint32_t lure_id = 0;
};

struct Hit {
  Actor victim;
  Actor attacker;
  uint32_t damage = 0;
  uint32_t health = 0;
  Vec2 position;
};

struct Death {
  Actor victim;
  Actor killer;
  Vec2 position;
  uint32_t enemy_kind = 0;
};

struct Shot {
  uint32_t player_id = 0;
  uint32_t weapon = 0;
  Vec2 position;
  float heading = 0;
  float length = 0;
};

struct ProjectileStart {
  uint32_t id = 0;
  Actor owner;
  Vec2 position;
  Vec2 velocity;
  float radius = 0;
  float seconds = 0;
};

struct ProjectileEnd {
  uint32_t id = 0;
  Vec2 position;
};

struct WaveStart {
  uint32_t number = 0;
  uint32_t enemies = 0;
};

struct WaveClear {
  uint32_t number = 0;
  uint32_t enemies = 0;
};

struct Respawn {
  uint32_t player_id = 0;
  Vec2 position;
  uint32_t health = 0;
};

struct SpeedChange {
  uint32_t player_id = 0;
  float speed = 0;
};

struct Event {
  uint32_t tick = 0;
  std::variant<Hit, Death, Shot, ProjectileStart, ProjectileEnd, WaveStart, WaveClear, Blocker,
               Respawn, SpeedChange>
      what;
};

// Numbered as on the wire.
enum class CorrectionReason : uint8_t {
  kTooFast = 1,
  kWall,
  kTeleported,
  kRespawned,
  kDowned,
  kBlocker,
};

struct Correction {
  uint32_t player_id = 0;
  uint32_t id = 0;
  uint32_t sequence = 0;
  Vec2 position;
  CorrectionReason reason = CorrectionReason::kTooFast;
};

}  // namespace throng
