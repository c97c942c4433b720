#pragma once

#include "physics/crowd_grid.h"

namespace throng {

// The most places that one call may cover.
constexpr size_t kSeparationBlock = 256;

// In radii of the body's own layer. An overlap with a body of another counts as no more than this.
constexpr float kDeepestOverlap = 4;

struct SeparationRule {
  float stiffness = 0;  // The share of each overlap that one pass removes.
  float yield = 0;      // How much more than half of it falls to the one with further to go.

  // If above 0, (out_x, out_y) holds where the bodies were a pass earlier, and one that has moved
  // by less than this share of the layer's radius since then stays where it is.
  float settled = 0;
};

// One pass over the overlaps, for the places from `begin` to `end`, which are all in `own`. It
// reads (x, y) and writes only those places of (out_x, out_y). Each overlapping neighbour moves a
// body straight away from itself by
//
//   stiffness * overlap * s * m' / (s * m' + (1 - s) * m)
//
// where m and m' are the masses of the body and the neighbour, and s goes from 0.5 - yield to
// 0.5 + yield as the body has from a radius less to a radius more way left. The moves are summed as
// integers, so neither their order nor the vector width matters, and the sum is cut to one radius.
// `squeeze` gets the number of neighbours that overlap the body itself, and not just its skin.
void separate(const CrowdGrid& grid, const Layer& own, SeparationRule rule, const float* x,
              const float* y, size_t begin, size_t end, float* out_x, float* out_y,
              uint8_t* squeeze);

}  // namespace throng
