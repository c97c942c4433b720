#pragma once

#include <memory>
#include <vector>

#include "scenes/scenes.h"

namespace throng::bench {

// The peers run one kind, the scenes' plain follower.
constexpr float kRadius = 0.4F;
constexpr float kSpeed = 3;

// What a game would ask of a peer in one tick. Working it out is not counted in the peer's time.
struct Orders {
  uint32_t tick = 0;
  float seconds = 0;  // The length of a tick.
  std::vector<Vec2> lures;
  std::vector<uint32_t> alive;    // Indices of enemies.
  std::vector<uint32_t> nearest;  // For each enemy, an index into `lures`.
  std::vector<Vec2> velocity;     // For each enemy, for the peers that find no paths.
};

// Another crowd engine.
class Peer {
 public:
  virtual ~Peer() = default;
  // Hands over the orders, advances one tick and reads the positions back.
  virtual void tick(const Orders& orders, std::vector<Vec2>& positions) = 0;
  virtual void remove(uint32_t enemy) = 0;
};

// The scene's boxes, and four more round it.
std::vector<Rect> walls_of(const scenes::Scene& scene);

std::unique_ptr<Peer> make_detour(const scenes::Scene& scene);
std::unique_ptr<Peer> make_box2d(const scenes::Scene& scene);
std::unique_ptr<Peer> make_chipmunk(const scenes::Scene& scene);

}  // namespace throng::bench
