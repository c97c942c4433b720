#pragma once

#include "geometry/line.h"

namespace throng {

// A circle may reach this far into a face unopposed, so that rounding cannot catch a sliding one.
constexpr float kContactSlop = 0.001F;

// One straight piece of a wall. Both of its sides stop a body.
struct Face {
  Vec2 p;
  Vec2 q;
  Line line;
  float length = 0;
  bool bounds_solid = false;  // It is a part of a closed outline.

  Vec2 direction() const { return {line.normal.y, -line.normal.x}; }
  Vec2 nearest_to(Vec2 point) const {
    return p + direction() * std::min(std::max(dot(point - p, direction()), 0.0F), length);
  }
};

struct Contact {
  float share = 1;  // Of the step, taken before touching. 1 is no contact.
  Vec2 normal;      // Away from the face.
};

// Which side of the line from p to q a point is on. So that none is on the line, or level with a
// corner, this and the two below take each point to lie a hair to the right, and far less below.
inline bool is_clockwise(Vec2 p, Vec2 q, Vec2 point) {
  const double ahead = (double{q.x} - p.x) * (double{point.y} - p.y);
  const double behind = (double{q.y} - p.y) * (double{point.x} - p.x);
  if (ahead != behind) return ahead > behind;
  return p.y != q.y ? q.y < p.y : q.x > p.x;
}

// Whether the segment from p to q crosses the ray that goes left from a point.
inline bool crosses_left_of(Vec2 p, Vec2 q, Vec2 point) {
  return (p.y > point.y) != (q.y > point.y) && is_clockwise(p, q, point) == (q.y < p.y);
}

// The same for the ray that goes up.
inline bool crosses_above(Vec2 p, Vec2 q, Vec2 point) {
  return (p.x > point.x) != (q.x > point.x) && is_clockwise(p, q, point) == (q.x > p.x);
}

inline Contact sweep_ray(const Face& face, Vec2 from, Vec2 step) {
  const float before = face.line.signed_distance(from);
  const float after = before + dot(face.line.normal, step);
  if (before * after > 0 || before == after) return {};
  const float share = before / (before - after);
  const float along = dot(from - face.p + step * share, face.direction());
  // The margin closes the joint between two faces.
  if (along < -kContactSlop || along > face.length + kContactSlop) return {};
  return {share, before < 0 ? -face.line.normal : face.line.normal};
}

inline Contact sweep_circle_at_corner(Vec2 corner, Vec2 from, Vec2 step, float radius) {
  const Vec2 offset = from - corner;
  const float closing = -dot(offset, step);
  const float step_squared = length_squared(step);
  if (closing <= 0 || closing * closing <= 1e-12F * step_squared) return {};
  const float nearest_share = closing / step_squared;
  const float core = radius - kContactSlop;
  if (length_squared(offset + step * std::min(nearest_share, 1.0F)) >= core * core) return {};
  const float miss_squared = length_squared(offset + step * nearest_share);
  const float half_chord = std::sqrt(std::max(radius * radius - miss_squared, 0.0F) / step_squared);
  const float share = std::max(nearest_share - half_chord, 0.0F);
  return {share, normalised(offset + step * share)};
}

// A circle that already overlaps the face may move along it or away, but no deeper.
inline Contact sweep_circle(const Face& face, Vec2 from, Vec2 step, float radius) {
  const float signed_gap = face.line.signed_distance(from);
  const Vec2 normal = signed_gap < 0 ? -face.line.normal : face.line.normal;
  const float gap = std::abs(signed_gap);
  const float closing = -dot(normal, step);
  if (gap - std::max(closing, 0.0F) >= radius - kContactSlop) return {};

  const float share = gap > radius ? (gap - radius) / closing : 0;
  const float along = dot(from - face.p + step * share, face.direction());
  if (along < 0) return sweep_circle_at_corner(face.p, from, step, radius);
  if (along > face.length) return sweep_circle_at_corner(face.q, from, step, radius);
  if (closing <= 1e-6F * (std::abs(step.x) + std::abs(step.y))) return {};
  return {share, normal};
}

}  // namespace throng
