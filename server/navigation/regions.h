#pragma once

#include <cstdint>
#include <vector>

#include "navigation/nav_grid.h"

namespace throng {

// A stretch of ground within which a body of some radius can walk from anywhere to anywhere.
using Region = uint32_t;
constexpr Region kNoRegion = 0;

// The connected parts of a NavGrid, numbered from 1, largest first. They are held as runs of linked
// cells along rows, so they are small and quick to find again after a door has moved.
class Regions {
 public:
  explicit Regions(const NavGrid& grid);

  Region count() const { return static_cast<Region>(sizes_.size()); }
  Region of(Cell cell) const;  // The cell must have a node.
  uint32_t size_of(Region region) const { return sizes_[region - 1]; }
  Cell cell_of(Region region, uint32_t index) const;

 private:
  struct Run {
    Cell first;
    uint32_t length = 0;
    Region region = kNoRegion;
    uint32_t cells_before = 0;  // In its region.
  };

  std::vector<Run> runs_;            // Row by row.
  std::vector<uint32_t> by_region_;  // Indices of `runs_`.
  std::vector<uint32_t> sizes_;
};

}  // namespace throng
