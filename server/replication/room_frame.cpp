#include "replication/room_frame.h"

#include "world/world.h"

namespace throng {
namespace {

int32_t rounded(float value) { return static_cast<int32_t>(value + std::copysign(0.5F, value)); }

compact::Entity quantise(uint32_t id, Vec2 position, float heading, uint32_t health) {
  if (std::abs(heading) > kPi) heading = wrap_angle(heading);
  return {.id = id,
          .x_steps = rounded(position.x * compact::kStepsPerUnit),
          .y_steps = rounded(position.y * compact::kStepsPerUnit),
          .health = health,
          .heading_steps = static_cast<int8_t>(rounded(heading * compact::kStepsPerRadian))};
}

compact::Entity quantise(const PlayerView& player) {
  return quantise(player.id, player.position, player.heading, player.health);
}

compact::Entity quantise(const EnemyView& enemy) {
  compact::Entity entity = quantise(enemy.id, enemy.position, enemy.heading, enemy.health);
  entity.target_player_id = enemy.target_player_id;
  entity.kind = enemy.kind;
  entity.state = static_cast<uint8_t>(enemy.state);
  return entity;
}

}  // namespace

template <class Exact>
void RoomFrame::prepare(Layer<Exact>& layer) {
  layer.quantised.resize(layer.exact.size());
  positions_.resize(layer.exact.size());
  for (size_t i = 0; i < layer.exact.size(); ++i) {
    layer.quantised[i] = quantise(layer.exact[i]);
    positions_[i] = layer.exact[i].position;
  }
  layer.grid.rebuild(positions_);
}

void RoomFrame::capture(const World& world) {
  tick_ = world.tick();
  world.list_enemies(enemies_.exact);
  world.list_players(players_.exact);
  prepare(players_);
  prepare(enemies_);
}

void RoomFrame::capture(uint32_t tick, std::span<const EnemyView> enemies,
                        std::span<const PlayerView> players) {
  tick_ = tick;
  enemies_.exact.assign(enemies.begin(), enemies.end());
  players_.exact.assign(players.begin(), players.end());
  prepare(players_);
  prepare(enemies_);
}

}  // namespace throng
