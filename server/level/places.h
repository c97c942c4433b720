#pragma once

#include "level/drawing.h"
#include "level/load_level.h"
#include "level/wall_choice.h"

namespace throng::levels {

// Whether its own name or class makes it the player's start.
bool is_start(const Object& object);

// A start, door, route or lure, which is no wall even on a layer of walls.
bool has_part_to_play(const Object& object);

// Adds the starts, marks, areas, routes, doors and lures. The level must have its bounds.
void add_places(const Drawing& drawing, const WallChoice& walls, LoadedLevel& loaded);

}  // namespace throng::levels
