#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "replication/view.h"

namespace throng {

// One point within a view's outer radius.
struct Sighting {
  uint32_t index : 31;
  uint32_t inside : 1;  // Within the radius proper, so it may enter the view.
};

// Finds the points in a view. Queries may run on several threads at once.
class ViewGrid {
 public:
  void rebuild(std::span<const Vec2> points);

  // In order of index, and valid until this thread's next call on any grid.
  std::span<const Sighting> select(View view) const;

 private:
  struct Entry {
    Vec2 position;
    uint32_t index = 0;
  };

  uint32_t column_of(float x) const;
  uint32_t row_of(float y) const;
  std::span<Sighting> gather(View view, std::span<Sighting> room) const;

  Vec2 origin_;
  float cell_size_ = 1;
  float cells_per_unit_ = 1;
  uint32_t columns_ = 1;
  uint32_t rows_ = 1;
  std::vector<uint32_t> cell_starts_;
  std::vector<Entry> entries_;  // By row, then by column.
};

}  // namespace throng
