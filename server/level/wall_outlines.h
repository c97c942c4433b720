#pragma once

#include <vector>

#include "geometry/outline.h"
#include "level/drawing.h"
#include "level/wall_choice.h"

namespace throng::levels {

// The merged outlines of the chosen tiles and shapes, and then the thin walls.
std::vector<Outline> wall_outlines(const Drawing& drawing, const WallChoice& choice);

}  // namespace throng::levels
