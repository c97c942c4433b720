#pragma once

#include <cstdint>

#include "geometry/angle.h"

namespace throng {

// SplitMix64. The standard library's distributions differ between implementations; this does not.
class Random {
 public:
  explicit constexpr Random(uint64_t seed) : state_(seed) {}

  constexpr uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  constexpr uint32_t below(uint32_t limit) {
    return static_cast<uint32_t>(((next() >> 32) * limit) >> 32);
  }
  constexpr float between(float low, float high) {
    return low + (high - low) * (static_cast<float>(next() >> 40) * 0x1p-24F);
  }
  constexpr Vec2 point_in(Rect box) {
    return {between(box.low.x, box.high.x), between(box.low.y, box.high.y)};
  }
  Vec2 direction() { return direction_of(between(-kPi, kPi)); }

 private:
  uint64_t state_;
};

}  // namespace throng
