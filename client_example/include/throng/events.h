#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "throng/room.h"

namespace throng::client {

// The server has let the client in, for the first time or again. Read Client::room() afresh: after
// a restart even the level may differ. What happened while the client was away is not replayed.
struct Joined {
  bool resumed = false;  // It is the same player as before.
};

enum class CorrectionReason : uint32_t {
  kTooFast = 1,
  kWall,
  kTeleported,
  kRespawned,
  kDowned,
  kBlocker
};

// The server put this client's player somewhere, and the client has obeyed.
struct Corrected {
  Vec2 position;
  CorrectionReason reason = CorrectionReason::kTooFast;
};

struct Hit {
  Actor victim;
  Actor attacker;
  uint32_t damage = 0;
  uint32_t health = 0;  // What the victim has left.
  Vec2 position;
};

// An enemy died, or a player was downed.
struct Death {
  Actor victim;
  Actor killer;
  Vec2 position;
  uint32_t enemy_kind = 0;
};

struct Respawn {
  uint32_t player_id = 0;
  Vec2 position;
  uint32_t health = 0;
};

// A player used a weapon.
struct Shot {
  uint32_t player_id = 0;
  uint32_t weapon = 0;
  Vec2 position;
  float heading = 0;
  float length = 0;  // How far a ray went; the weapon's range otherwise.
};

struct ProjectileStart {
  Projectile projectile;
  float seconds = 0;  // The longest that it can fly.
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
};

// Opened, closed, added or removed.
struct BlockerChange {
  Blocker blocker;
  bool removed = false;
};

struct SpeedChange {
  uint32_t player_id = 0;
  float speed = 0;
};

struct RoomChange {
  bool paused = false;
  bool was_reset = false;
};

// Bytes from a director.
struct GameData {
  std::string data;
};

struct Event {
  uint32_t tick = 0;  // For Corrected and GameData, the latest tick that the client had heard of.
  // Later versions may add alternatives at the end, so pick yours with std::get_if.
  std::variant<Joined, Corrected, Hit, Death, Respawn, Shot, ProjectileStart, ProjectileEnd,
               WaveStart, WaveClear, BlockerChange, SpeedChange, RoomChange, GameData>
      what;
};

}  // namespace throng::client
