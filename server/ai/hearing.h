#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ai/thinker.h"
#include "physics/crowd.h"

namespace throng {

// Shots, a director's noises and enemies' calls to each other, on their way to be heard.
class Hearing {
 public:
  // More than 2,000 players make in a tick. Further sounds in that tick go unheard.
  static constexpr size_t kMaxSoundsPerTick = 4096;

  explicit Hearing(std::span<const EnemyKind> kinds);

  // Those who hear it will search `clue`.
  void add(Vec2 at, float radius, Vec2 clue, const Surroundings& around);
  void deliver(const Surroundings& around, Horde& horde, const Crowd& crowd);
  void clear();

 private:
  struct Sound {
    Vec2 at;
    float radius = 0;
    Vec2 clue;
    uint32_t fades = 0;  // The tick until which a like sound adds nothing.
  };

  float keenest_ = 0;
  std::vector<Sound> waiting_;
  std::array<Sound, 256> recent_{};  // By a hash of the place.
  std::vector<uint32_t> near_;
};

}  // namespace throng
