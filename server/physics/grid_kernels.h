#pragma once

#include <span>
#include <utility>

#include "physics/clearance_map.h"
#include "physics/crowd_grid.h"

namespace throng {

// The box round at least one point.
Rect extent_of(const float* x, const float* y, size_t count);

// The greatest distance between a point of the first two arrays and its fellow in the other two.
float longest_gap(const float* x, const float* y, const float* other_x, const float* other_y,
                  size_t count);

// The cell in which each of these bodies wants to end the tick.
void find_cells(const Bodies& bodies, std::span<const Layer> layers,
                std::span<const uint8_t> layer_of_kind, size_t begin, size_t end, int32_t* cell_of);

// Replaces each count by the sum of those before it. The array must be padded.
void turn_counts_into_starts(uint32_t* counts, size_t size);

// Lists the offsets, below `count`, of the points whose clearance may be less than `reach`. Returns
// how many there are. All three arrays must be padded.
size_t list_near_walls(const ClearanceMap& clearance, const float* x, const float* y, size_t count,
                       float reach, int32_t* offsets);

}  // namespace throng
