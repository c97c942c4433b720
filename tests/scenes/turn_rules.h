#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// The turn rule written three ways, to compare their results and their speed.
namespace throng::scenes {

// Columns whose size is a multiple of 16.
struct Turners {
  std::vector<float> to_x, to_y;          // From each enemy to its aim.
  std::vector<float> heading;             // What the angle forms read and write.
  std::vector<float> facing_x, facing_y;  // All three write this, since an enemy walks along it.
};

Turners random_turners(size_t count, uint64_t seed = 1);

// Each turns every enemy toward its aim, the shorter way round, by no more than `limit`.
void turn_by_libm_angles(Turners& turners, float limit);
void turn_by_vector_angles(Turners& turners, float limit);
void turn_by_products(Turners& turners, float limit);  // The tick's own code.

}  // namespace throng::scenes
