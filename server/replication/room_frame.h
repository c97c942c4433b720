#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "proto/compact_records.h"
#include "replication/view_grid.h"
#include "world/views.h"

namespace throng {

class World;

// By player id. A player's name never changes, and is valid UTF-8.
using PlayerNames = std::unordered_map<uint32_t, std::string>;

// The enemies or the players of a frame, in order of id.
template <class Exact>
struct Layer {
  std::vector<Exact> exact;
  std::vector<compact::Entity> quantised;
  ViewGrid grid;
};

// A room after one tick, prepared once for all its clients' snapshots. Keep one for each room, so
// that its memory is reused, and capture only when some client is due a snapshot.
class RoomFrame {
 public:
  void capture(const World& world);
  // Each list is in order of id.
  void capture(uint32_t tick, std::span<const EnemyView> enemies,
               std::span<const PlayerView> players);

  uint32_t tick() const { return tick_; }
  const Layer<EnemyView>& enemies() const { return enemies_; }
  const Layer<PlayerView>& players() const { return players_; }

 private:
  template <class Exact>
  void prepare(Layer<Exact>& layer);

  uint32_t tick_ = 0;
  Layer<EnemyView> enemies_;
  Layer<PlayerView> players_;
  std::vector<Vec2> positions_;
};

}  // namespace throng
