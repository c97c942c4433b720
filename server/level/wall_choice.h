#pragma once

#include <span>
#include <string>
#include <vector>

#include "level/drawing.h"
#include "level/load_level.h"

namespace throng::levels {

// Which parts of a drawing are solid, and why.
struct WallChoice {
  struct InLayer {
    std::vector<uint32_t> tiles;  // Indices into Drawing::tiles.
    std::vector<bool> objects;    // In step with the layer's.
  };
  std::vector<InLayer> layers;  // In step with the drawing's.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

// By the rules, or by convention if there are none.
WallChoice choose_walls(const Drawing& drawing, std::span<const WallRule> rules);

}  // namespace throng::levels
