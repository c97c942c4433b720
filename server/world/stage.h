#pragma once

#include "level/level.h"
#include "navigation/terrain.h"
#include "world/rules.h"

namespace throng {

// What never changes, and so is shared by every room.
struct Stage {
  Stage(Level stage_level, Rules stage_rules);

  Level level;
  Rules rules;
  Terrain terrain;  // For the player's radius and every walking kind's, with the doors as drawn.
};

}  // namespace throng
