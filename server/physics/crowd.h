#pragma once

#include <span>

#include "physics/bodies.h"

namespace throng {

class Crowd {
 public:
  // Appends the index of every body whose circle touches the box, and perhaps of a few more, each
  // once and in a fixed order. Valid from a tick's collisions until a body is added or removed. It
  // may run on several threads at once.
  void find_near(Rect box, std::vector<uint32_t>& found) const;
};

}  // namespace throng
