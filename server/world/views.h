#pragma once

#include <cstdint>
#include <string>

#include "ai/mind.h"
#include "geometry/outline.h"

// What the world shows of itself.
namespace throng {

struct EnemyView {
  uint32_t id = 0;
  Vec2 position;
  float heading = 0;
  uint32_t health = 0;
  uint32_t target_player_id = 0;
  uint8_t kind = 0;
  EnemyState state = EnemyState::kIdle;
};

struct PlayerView {
  uint32_t id = 0;
  Vec2 position;
  float heading = 0;
  uint32_t health = 0;  // 0 while downed.
  float speed = 0;
};

struct Lure {
  uint32_t id = 0;
  Vec2 position;
  std::string group;
};

struct Blocker {
  uint32_t id = 0;
  std::string name;  // Empty for a director's.
  Outline outline;
  bool open = false;
  bool removed = false;
};

}  // namespace throng
