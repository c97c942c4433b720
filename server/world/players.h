#pragma once

#include <vector>

#include "navigation/targets.h"
#include "world/events.h"
#include "world/move_judge.h"

namespace throng {

struct Game;
struct Move;

struct Player {
  uint32_t id = 0;
  Vec2 position;
  float heading = 0;
  uint32_t health = 0;
  bool present = true;
  TargetSlot slot = kNoTarget;   // It has one while it is standing.
  uint32_t vulnerable_from = 0;  // A tick.
  uint32_t respawn_at = 0;       // A tick.

  Allowance allowance;
  uint32_t sequence = 0;
  uint32_t correction_id = 0;

  std::vector<Cooldown> cooldowns;  // One for each weapon.
  uint32_t queued_attacks = 0;

  bool is_standing() const { return present && health > 0; }
};

struct Players {
  // Null when there is no such player.
  Player* find(uint32_t id);

  std::vector<Player> all;  // In order of id.
  uint32_t last_id = 0;
  uint32_t starts_given = 0;
};

Player& admit_player(Game& game, double now);
void set_presence(Game& game, Player& player, bool present);
void judge_move(Game& game, Player& player, const Move& move, double now);
// Moves it by the server's own will, and tells its client.
void put_player(Game& game, Player& player, Vec2 at, CorrectionReason reason);

void hurt_player(Game& game, Player& player, uint32_t damage, Actor attacker);
// An enemy's blow, which heeds invulnerability and grants it.
void strike_player(Game& game, Player& player, uint32_t damage, uint32_t enemy_id);
void heal_player(Game& game, Player& player, uint32_t amount);
void set_player_speed(Game& game, Player& player, float speed);

void respawn_players(Game& game);
void reset_players(Game& game);

}  // namespace throng
