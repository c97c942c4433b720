#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "level/drawing.h"

// What the names in level files conventionally mean.
namespace throng::levels {

enum class WallName : uint8_t {
  kNone,
  kScenery,   // "walls" or "obstacles", which may be only art.
  kCollision  // "collision" or "solid", which is there for nothing else.
};

// By the layer's name or class.
WallName wall_name_of_layer(const Tags& layer);

// A layer such as "enemy_collision" or "water_nonblocking", which says it is not the level's walls.
bool is_for_others(const Tags& layer);

// Whether the name of an object, or a class, is that of a wall: "SecretWall", but not "wall_torch".
bool names_wall(std::string_view name);

// Whether an object is named as a thing in the level, such as "chest" or "SecretWall". Solid or
// not, it does not show how the level's own walls are marked.
bool is_prop(const Tags& object);

// What the surest property that speaks of collision says. `name` is null if none does.
struct Solidity {
  const std::string* name = nullptr;
  bool solid = false;

  bool denied() const { return name != nullptr && !solid; }
};
Solidity solidity_of(const Tags& tags);

// A property is true unless it spells false. Old maps leave the value empty.
bool is_true(std::string_view value);

// An IntGrid value that is walked on.
bool is_floor(const Tags& value);
// A layer that is drawn over the characters' heads.
bool is_overhead(const Tags& layer);
// A shape that only notices what enters it.
bool is_sensor(const Tags& shape);
// A character, pickup or trigger.
bool is_actor(const Tags& object);

// How surely a name is that of the player's start. Only the surest in a level are starts.
enum class StartName : uint8_t { kNone, kSpawn, kStart, kPlayer };
StartName start_name_of(std::string_view name);

enum class Role : uint8_t { kNone, kDoor, kRoute, kLure };
Role role_named(std::string_view name);

// A closed door is a wall, so a name alone is not enough: gates are as often checkpoints or where
// enemies come from, and many doors are only triggers that change the map.
bool acts_as_door(std::string_view name, const Tags& object);

}  // namespace throng::levels
