#include "rooms/commands.h"

#include <cmath>
#include <string>

#include "throng/v1/throng.pb.h"

namespace throng {
namespace {

float finite(float number, const char* field) {
  if (!std::isfinite(number)) throw BadCommand(std::string(field) + " is not finite");
  return number;
}

Vec2 finite(const v1::Vec2& point, const char* field) {
  return {finite(point.x(), field), finite(point.y(), field)};
}

std::span<const uint32_t> ids(const google::protobuf::RepeatedField<uint32_t>& field) {
  return {field.data(), static_cast<size_t>(field.size())};
}

void list_enemies(const std::vector<uint32_t>& enemy_ids, v1::CommandResult& result) {
  result.mutable_enemy_ids()->Add(enemy_ids.begin(), enemy_ids.end());
}

void spawn(const v1::Spawn& action, World& world, v1::CommandResult& result) {
  std::vector<Vec2> positions;
  positions.reserve(action.positions_size());
  for (const v1::Vec2& point : action.positions()) {
    positions.push_back(finite(point, "Spawn.positions"));
  }
  list_enemies(world.spawn(action.kind(), positions, finite(action.heading(), "Spawn.heading")),
               result);
}

void spawn_many(const v1::SpawnMany& action, World& world, v1::CommandResult& result) {
  const Vec2 centre = finite(action.centre(), "SpawnMany.centre");
  const float radius = finite(action.radius(), "SpawnMany.radius");
  list_enemies(world.spawn_many(action.kind(), action.count(), action.area(), centre, radius),
               result);
}

void set_lures(const v1::SetLures& action, World& world) {
  std::vector<Lure> lures;
  lures.reserve(action.lures_size());
  for (const v1::Lure& lure : action.lures()) {
    lures.push_back({lure.id(), finite(lure.position(), "Lure.position"), lure.group()});
  }
  world.set_lures(lures);
}

void push(const v1::Push& action, World& world) {
  const Vec2 velocity = finite(action.velocity(), "Push.velocity");
  world.push(ids(action.enemy_ids()), velocity, finite(action.seconds(), "Push.seconds"));
}

void make_noise(const v1::Noise& action, World& world) {
  const Vec2 position = finite(action.position(), "Noise.position");
  world.make_noise(position, finite(action.radius(), "Noise.radius"));
}

Outline outline_of(const v1::Outline& wire) {
  if (wire.xy_size() % 2 != 0) throw BadCommand("Outline.xy has an x without a y");
  Outline outline{.closed = wire.closed()};
  for (int i = 0; i < wire.xy_size(); i += 2) {
    outline.points.push_back(
        {finite(wire.xy(i), "Outline.xy"), finite(wire.xy(i + 1), "Outline.xy")});
  }
  return outline;
}

}  // namespace

void run_world_command(const v1::Command& command, World& world, v1::CommandResult& result) {
  switch (command.action_case()) {
    case v1::Command::kSpawn:
      return spawn(command.spawn(), world, result);
    case v1::Command::kSpawnMany:
      return spawn_many(command.spawn_many(), world, result);
    case v1::Command::kDespawn:
      return world.despawn(ids(command.despawn().enemy_ids()));
    case v1::Command::kSetLures:
      return set_lures(command.set_lures(), world);
    case v1::Command::kPush:
      return push(command.push(), world);
    case v1::Command::kDamage:
      return world.damage(ids(command.damage().player_ids()), ids(command.damage().enemy_ids()),
                          command.damage().amount());
    case v1::Command::kHeal:
      return world.heal(ids(command.heal().player_ids()), ids(command.heal().enemy_ids()),
                        command.heal().amount());
    case v1::Command::kTeleport:
      return world.teleport(
          {command.teleport().who().player_id(), command.teleport().who().enemy_id()},
          finite(command.teleport().position(), "Teleport.position"));
    case v1::Command::kSetSpeed:
      return world.set_speed(command.set_speed().player_id(),
                             finite(command.set_speed().speed(), "SetSpeed.speed"));
    case v1::Command::kSetDoor:
      return world.set_door(command.set_door().name(), command.set_door().open());
    case v1::Command::kAddBlocker:
      return result.set_blocker_id(world.add_blocker(outline_of(command.add_blocker().outline())));
    case v1::Command::kRemoveBlocker:
      return world.remove_blocker(command.remove_blocker().id());
    case v1::Command::kNoise:
      return make_noise(command.noise(), world);
    default:
      throw BadCommand("the command has no action that this server knows");
  }
}

}  // namespace throng
