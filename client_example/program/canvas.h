#pragma once

#include <cstdint>
#include <vector>

#include "throng/room.h"

namespace throng::client {

// An entry of the 256-colour palette, and the nearest of the basic eight for lesser terminals.
struct Colour {
  uint8_t rich = 16;
  uint8_t basic = 0;

  friend bool operator==(Colour, Colour) = default;
};

struct Camera {
  Vec2 centre;
  float zoom = 1;  // Pixels a unit.
};

// Square pixels, two to a terminal's cell, drawn on in world units. Drawing is clipped.
class Canvas {
 public:
  Canvas(int width, int height, Camera camera);

  int width() const { return width_; }
  int height() const { return height_; }
  const Camera& camera() const { return camera_; }
  Colour& at(int x, int y) { return pixels_[y * width_ + x]; }
  Colour at(int x, int y) const { return pixels_[y * width_ + x]; }

  Vec2 to_pixels(Vec2 point) const;
  Vec2 to_units(int x, int y) const;  // The pixel's centre.

  // A disc covers at least the pixel of its centre.
  void disc(Vec2 centre, float radius, Colour colour);
  void line(Vec2 from, Vec2 to, Colour colour);
  void outline(const Outline& outline, Colour colour);

 private:
  void plot(Vec2 pixel, Colour colour);

  int width_;
  int height_;
  Camera camera_;
  std::vector<Colour> pixels_;
};

}  // namespace throng::client
