#pragma once

#include <optional>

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

// Where the segment crosses the height y. Its lower end counts and its upper end does not, so a ray
// through a corner is counted once.
inline std::optional<float> crossing_at(Vec2 p, Vec2 q, float y) {
  if ((p.y > y) == (q.y > y)) return std::nullopt;
  return static_cast<float>(p.x + (double{y} - p.y) * (double{q.x} - p.x) / (double{q.y} - p.y));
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
