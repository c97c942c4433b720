#pragma once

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

// atan2(y, x), right to 1e-6. It is 0 for a zero vector.
float heading_of(Vec2 direction);

// `v` turned by the angle of the unit vector `by`.
constexpr Vec2 rotated(Vec2 v, Vec2 by) {
  return {v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x};
}

}  // namespace throng
