#include "world/stage.h"

#include <algorithm>

#include "world/bad_command.h"
#include "world/capacity.h"
#include "world/starts.h"

namespace throng {
namespace {

Terrain prepare_terrain(const Level& level, const Rules& rules) {
  std::vector<float> radii{rules.player.radius};
  for (const EnemyKind& kind : rules.kinds) {
    if (!kind.build.flying && std::ranges::count(radii, kind.build.radius) == 0) {
      radii.push_back(kind.build.radius);
    }
  }
  std::vector<Outline> closed_doors;
  for (const Door& door : level.doors) {
    if (!door.open) closed_doors.push_back(door.outline);
  }
  Walls walls(level.bounds, level.walls);
  walls.set_blockers(closed_doors);
  return {walls, radii};
}

}  // namespace

Stage::Stage(Level stage_level, Rules stage_rules)
    : level(std::move(stage_level)),
      rules(std::move(stage_rules)),
      terrain(prepare_terrain(level, rules)),
      starts(find_starts(level, terrain, rules.player.radius)) {
  require_at_most(level.lures.size(), kMaxLures, "lures in the level");
  for (const LevelLure& lure : level.lures) {
    require_at_most(lure.group.size(), kMaxLureGroupBytes, "bytes in the name of a level's lure");
  }
}

}  // namespace throng
