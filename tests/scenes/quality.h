#pragma once

#include <array>
#include <span>

#include "geometry/walls.h"
#include "scenes/play.h"

namespace throng::scenes {

// Gathers how well a crowd behaves. Means and percentiles are over all samples of all enemies.
class Quality {
 public:
  explicit Quality(const Scene& scene);

  // `before` is the same enemies a tick earlier, and perhaps more. Both are in order of id.
  void sample(std::span<const EnemyView> before, std::span<const EnemyView> now, uint32_t tick);

  // An enemy's overlap is its deepest, as a share of its diameter.
  double mean_overlap() const { return overlap_ / samples_; }
  double p99_overlap() const;
  float deepest_in_wall() const { return deepest_in_wall_; }
  double mean_step() const { return step_ / samples_; }
  double mean_turn() const { return turn_ / samples_; }    // Radians a tick.
  double mean_range() const { return range_ / samples_; }  // To the nearest lure.

 private:
  static constexpr int kBins = 1000;

  const Scene& scene_;
  Walls walls_;
  std::array<uint64_t, kBins + 1> overlaps_{};
  double samples_ = 0;
  double overlap_ = 0;
  double step_ = 0;
  double turn_ = 0;
  double range_ = 0;
  float deepest_in_wall_ = 0;
};

// Each enemy's deepest overlap, as a share of its diameter.
std::vector<float> overlaps_of(std::span<const EnemyView> enemies,
                               std::span<const EnemyKind> kinds);

// The smallest share of the enemies that is in one of the four quarters round a point: west, north,
// east and south, or the four between those.
float emptiest_quadrant(std::span<const EnemyView> enemies, Vec2 centre);

// The ids of those past the scene's exit.
std::vector<uint32_t> leavers(const Scene& scene, std::span<const EnemyView> enemies);
bool enough_have_left(const Scene& scene, size_t still_in);

struct Outcome {
  Quality quality;
  float seconds = 0;  // Until the scene ended.
};

// Plays a scene to its end, sampling it twice a second.
Outcome play_out(Play& play);

}  // namespace throng::scenes
