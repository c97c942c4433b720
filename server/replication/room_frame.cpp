#include "replication/room_frame.h"

#include "world/world.h"

namespace throng {

void RoomFrame::capture(const World& world) {
  world.list_enemies(enemies_);
  world.list_players(players_);
  prepare(world.tick());
}

void RoomFrame::capture(uint32_t tick, std::span<const EnemyView> enemies,
                        std::span<const PlayerView> players) {
  enemies_.assign(enemies.begin(), enemies.end());
  players_.assign(players.begin(), players.end());
  prepare(tick);
}

void RoomFrame::prepare(uint32_t tick) {
  tick_ = tick;
  enemy_population_.update(enemies());
  player_population_.update(players());
}

}  // namespace throng
