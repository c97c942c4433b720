#pragma once

#include <string>
#include <vector>

#include "geometry/outline.h"

namespace throng {

// A named point. It means nothing until a world file refers to it.
struct Mark {
  std::string name;
  std::string class_name;
  Vec2 position;
};

// A named closed shape, in which enemies may spawn.
struct Area {
  std::string name;
  std::string class_name;
  Outline outline;
};

struct Route {
  std::string name;
  std::vector<Vec2> points;
  bool loops = false;  // Otherwise it is walked there and back.
};

struct Door {
  std::string name;
  Outline outline;
  bool open = false;
};

struct LevelLure {
  std::string group;
  Vec2 position;
};

// A level as the simulation sees it, in world units, whatever file it came from.
struct Level {
  Rect bounds;
  float pixels_per_unit = 1;
  std::vector<Outline> walls;  // Merged: closed outlines never cross. Doors are not among them.
  std::vector<Vec2> starts;
  std::vector<Mark> marks;
  std::vector<Area> areas;
  std::vector<Route> routes;
  std::vector<Door> doors;
  std::vector<LevelLure> lures;
};

}  // namespace throng
