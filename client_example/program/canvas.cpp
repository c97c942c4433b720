#include "program/canvas.h"

#include <algorithm>

namespace throng::client {
namespace {

// Narrows [first, last] to the shares of `step` that keep `start` between 0 and `size`.
void clip(float start, float step, int size, float& first, float& last) {
  if (step == 0) {
    if (start < 0 || start > size) last = -1;
    return;
  }
  const float low = -start / step;
  const float high = (size - start) / step;
  first = std::max(first, std::min(low, high));
  last = std::min(last, std::max(low, high));
}

int clamped(float pixel, int size) { return static_cast<int>(std::clamp<float>(pixel, 0, size)); }

}  // namespace

Canvas::Canvas(int width, int height, Camera camera)
    : width_(width), height_(height), camera_(camera), pixels_(width * height) {}

Vec2 Canvas::to_pixels(Vec2 point) const {
  return (point - camera_.centre) * camera_.zoom + Vec2{width_ * 0.5F, height_ * 0.5F};
}

Vec2 Canvas::to_units(int x, int y) const {
  return camera_.centre +
         Vec2{x + 0.5F - width_ * 0.5F, y + 0.5F - height_ * 0.5F} * (1 / camera_.zoom);
}

void Canvas::plot(Vec2 pixel, Colour colour) {
  if (pixel.x >= 0 && pixel.y >= 0 && pixel.x < width_ && pixel.y < height_) {
    at(static_cast<int>(pixel.x), static_cast<int>(pixel.y)) = colour;
  }
}

void Canvas::disc(Vec2 centre, float radius, Colour colour) {
  const Vec2 middle = to_pixels(centre);
  const float reach = radius * camera_.zoom;
  plot(middle, colour);
  if (reach <= 0.5F || !std::isfinite(length(middle) + reach)) return;
  for (int y = clamped(middle.y - reach, height_); y < clamped(middle.y + reach + 1, height_);
       ++y) {
    for (int x = clamped(middle.x - reach, width_); x < clamped(middle.x + reach + 1, width_);
         ++x) {
      if (length(Vec2{x + 0.5F, y + 0.5F} - middle) <= reach) at(x, y) = colour;
    }
  }
}

void Canvas::line(Vec2 from, Vec2 to, Colour colour) {
  const Vec2 start = to_pixels(from);
  const Vec2 step = to_pixels(to) - start;
  if (!std::isfinite(length(step))) return;
  float first = 0;
  float last = 1;
  clip(start.x, step.x, width_, first, last);
  clip(start.y, step.y, height_, first, last);
  if (first > last) return;
  const float span = std::max(std::abs(step.x), std::abs(step.y)) * (last - first);
  const int count = 1 + clamped(span, width_ + height_);
  for (int i = 0; i <= count; ++i) {
    plot(start + step * (first + (last - first) * i / count), colour);
  }
}

void Canvas::outline(const Outline& outline, Colour colour) {
  const std::vector<Vec2>& points = outline.points;
  for (size_t i = 1; i < points.size(); ++i) line(points[i - 1], points[i], colour);
  if (outline.closed && !points.empty()) line(points.back(), points.front(), colour);
}

}  // namespace throng::client
