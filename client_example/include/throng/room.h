#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

// A room and what is in it. Lengths are in world units (one tile), with x to the right and y down.
// Angles are in radians, a heading is atan2(dy, dx), and durations are in seconds.
// An enum may hold a value that a newer server sent and that has no name here.
namespace throng::client {

struct Vec2 {
  float x = 0;
  float y = 0;

  friend constexpr bool operator==(Vec2, Vec2) = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(Vec2 a, float k) { return {a.x * k, a.y * k}; }
inline float length(Vec2 a) { return std::sqrt(a.x * a.x + a.y * a.y); }
inline float heading_of(Vec2 direction) { return std::atan2(direction.y, direction.x); }
inline Vec2 direction_of(float heading) { return {std::cos(heading), std::sin(heading)}; }

// A closed outline bounds something solid. An open one is a wall of no thickness.
struct Outline {
  std::vector<Vec2> points;
  bool closed = false;
};

struct Level {
  Vec2 top_left;
  Vec2 bottom_right;
  float pixels_per_unit = 0;
  std::vector<Outline> walls;  // A point inside an odd number of the closed ones is solid.
};

// A door, or a wall that a director added.
struct Blocker {
  uint32_t id = 0;
  std::string name;
  Outline outline;
  bool open = false;
};

struct Lure {
  uint32_t id = 0;
  Vec2 position;
  std::string group;
};

struct EnemyKind {
  std::string name;
  float radius = 0;
  float speed = 0;
  uint32_t max_health = 0;
  float sight_range = 0;    // 0 when it knows where every target is.
  float field_of_view = 0;  // The whole angle.
  bool flying = false;
  float attack_reach = 0;  // From edge to edge.
  float attack_wind_up = 0;
};

enum class WeaponShape : uint32_t { kRay = 1, kCone, kCircle, kProjectile };

struct Weapon {
  std::string name;
  WeaponShape shape = WeaponShape::kRay;
  uint32_t damage = 0;
  float range = 0;
  float cooldown = 0;
  float angle = 0;  // A cone's whole angle.
  float projectile_speed = 0;
};

struct Dash {
  float distance = 0;  // 0 when players cannot dash.
  float seconds = 0;
  float cooldown = 0;
};

// Reported to spectators about once a second.
struct RoomStats {
  float tick_seconds = 0;  // The mean time that a tick takes.
  uint32_t enemies = 0;
  uint32_t players = 0;
  uint32_t late_ticks = 0;
};

struct Room {
  // Fixed for as long as the connection lasts.
  uint32_t tick_rate = 0;
  uint32_t snapshot_rate = 0;
  float view_radius = 0;  // 0 when the whole room is in view.
  float player_radius = 0;
  uint32_t player_max_health = 0;
  Dash dash;
  Level level;
  std::vector<EnemyKind> enemy_kinds;
  std::vector<Weapon> weapons;

  // Kept up to date.
  std::vector<Blocker> blockers;
  std::vector<Lure> lures;  // For spectators only.
  uint32_t wave = 0;        // The latest to start, from 1.
  bool paused = false;
  RoomStats stats;
};

enum class EnemyState : uint32_t {
  kIdle = 1,
  kChase,
  kWander,
  kPatrol,
  kSearch,
  kReturn,
  kWindUp,
  kAttack,
  kFlee,
  kStunned
};

struct Enemy {
  uint32_t id = 0;
  uint32_t kind = 0;  // Always a valid index into Room::enemy_kinds.
  Vec2 position;
  float heading = 0;
  EnemyState state = EnemyState::kIdle;
  uint32_t target_player_id = 0;  // 0 when it follows a lure, or nothing.
  uint32_t health = 0;
};

struct Player {
  uint32_t id = 0;
  Vec2 position;
  float heading = 0;
  uint32_t health = 0;  // 0 while downed.
  std::string name;     // Whatever its owner typed: show it as plain text.
};

// A player, an enemy or a lure. With no id it is a director.
struct Actor {
  uint32_t player_id = 0;
  uint32_t enemy_id = 0;
  uint32_t lure_id = 0;  // Only as a Hit's victim, whose health is then 0.
};

struct Projectile {
  uint32_t id = 0;
  Actor owner;
  Vec2 position;
  Vec2 velocity;
  float radius = 0;
};

}  // namespace throng::client
