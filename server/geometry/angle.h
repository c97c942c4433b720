#pragma once

#include <array>
#include <numbers>

#include "geometry/vec2.h"

// These use only +, -, *, / and rounding, so they give the same bits everywhere, as libm does not.
namespace throng {

constexpr float kPi = std::numbers::pi_v<float>;

constexpr float radians(float degrees) { return degrees * (kPi / 180); }

// The same direction, from -pi to pi.
float wrap_angle(float angle);

// The unit vector at this heading.
Vec2 direction_of(float heading);

// A minimax fit of atan(t) / t for t from 0 to 1, in powers of t squared, highest first.
constexpr std::array<float, 7> kArcTangentTerms = {0.006811748F,  -0.033604106F, 0.079623580F,
                                                   -0.132333404F, 0.198078166F,  -0.333173685F,
                                                   0.999996112F};

// atan2(y, x), right to 1e-6. It is 0 for a zero vector.
inline float heading_of(Vec2 direction) {
  const float across = std::abs(direction.x);
  const float down = std::abs(direction.y);
  const float t = std::min(across, down) / std::max(std::max(across, down), 1e-30F);
  float sum = 0;
  for (const float term : kArcTangentTerms) sum = sum * (t * t) + term;
  // Written without branches, since a crowd's headings are unpredictable.
  const float eighth = kPi / 4 + std::copysign(kPi / 4 - sum * t, down - across);
  const float half = kPi / 2 - std::copysign(kPi / 2 - eighth, direction.x + 0.0F);
  return across + down > 0 ? std::copysign(half, direction.y) : 0;
}

// `v` turned by the angle of the unit vector `by`.
constexpr Vec2 rotated(Vec2 v, Vec2 by) {
  return {v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x};
}

}  // namespace throng
