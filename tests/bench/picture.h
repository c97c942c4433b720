#pragma once

#include <span>
#include <string>

#include "scenes/scenes.h"

namespace throng::bench {

// Writes the scene as SVG. Enemies are coloured by kind, and turn red as they overlap.
void draw_scene(const std::string& file, const scenes::Scene& scene,
                std::span<const EnemyView> enemies, uint32_t tick);

struct Bar {
  std::string label;
  double value = 0;
};

// Writes a bar chart as SVG, with the first bar picked out.
void draw_chart(const std::string& file, const std::string& title, std::span<const Bar> bars);

}  // namespace throng::bench
