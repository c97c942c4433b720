#pragma once

#include <cstdint>

#include "geometry/vec2.h"

namespace throng {

struct Game;
struct Player;

// A use of a weapon, waiting for the next tick.
struct Attack {
  uint32_t player_id = 0;
  uint32_t weapon = 0;
  Vec2 from;
  float heading = 0;
  uint32_t seen_tick = 0;
};

// Does nothing unless the player may use that weapon now.
void queue_attack(Game& game, Player& player, const Attack& attack, double now);
void resolve_attacks(Game& game);
// The enemies' strikes and shots of this tick.
void resolve_blows(Game& game);

}  // namespace throng
