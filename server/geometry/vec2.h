#pragma once

#include <algorithm>
#include <cmath>

namespace throng {

// In world units, with x to the right and y down.
struct Vec2 {
  float x = 0;
  float y = 0;

  friend constexpr bool operator==(Vec2, Vec2) = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
constexpr Vec2 operator*(Vec2 a, float k) { return {a.x * k, a.y * k}; }
constexpr Vec2 operator/(Vec2 a, float k) { return {a.x / k, a.y / k}; }
constexpr Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }
constexpr Vec2& operator-=(Vec2& a, Vec2 b) { return a = a - b; }

constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
constexpr Vec2 perpendicular(Vec2 a) { return {-a.y, a.x}; }
constexpr float length_squared(Vec2 a) { return dot(a, a); }
inline float length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline float distance(Vec2 a, Vec2 b) { return length(a - b); }
inline bool is_finite(Vec2 a) { return std::isfinite(a.x) && std::isfinite(a.y); }

// The unit vector along `a`, or `fallback` when `a` has no direction.
inline Vec2 normalised(Vec2 a, Vec2 fallback = {1, 0}) {
  const float size = length(a);
  return size > 1e-12F ? a / size : fallback;
}

struct Rect {
  Vec2 low;
  Vec2 high;

  friend constexpr bool operator==(Rect, Rect) = default;

  static constexpr Rect spanning(Vec2 a, Vec2 b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
  }
  static constexpr Rect around(Vec2 centre, float reach) {
    return Rect{centre, centre}.grown(reach);
  }

  constexpr Vec2 size() const { return high - low; }
  constexpr Vec2 centre() const { return (low + high) * 0.5F; }
  constexpr Rect grown(float by) const { return {low - Vec2{by, by}, high + Vec2{by, by}}; }
  constexpr Rect including(Vec2 p) const { return {spanning(low, p).low, spanning(high, p).high}; }
  constexpr bool contains(Vec2 p) const {
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y;
  }
  constexpr bool touches(Rect other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }
  constexpr Vec2 clamp(Vec2 p) const {
    return {std::min(std::max(p.x, low.x), high.x), std::min(std::max(p.y, low.y), high.y)};
  }
};

}  // namespace throng
