#pragma once

#include <array>
#include <span>

#include "ai/horde.h"

namespace throng {

// What a kind can do in one tick, as columns indexed by kind.
struct Gaits {
  Gaits(std::span<const EnemyKind> kinds, uint32_t tick_rate);

  std::array<float, kMaxKinds> stride{}, turn_cosine{}, turn_sine{}, turn_angle{};
  float ticks_at_30 = 1;  // The length of a tick, in thirtieths of a second.
};

// The targets' positions, indexed by Horde::aim_slot.
struct AimPoints {
  std::vector<float> x, y;
};

// Turns these enemies toward their aims, and sets where each wants to end the tick. Returns whether
// any of them is turning or getting anywhere. `begin` is a multiple of 16.
bool steer(Horde& horde, const Gaits& gaits, const AimPoints& aims, size_t begin, size_t end);

}  // namespace throng
