#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "replication/view.h"

namespace throng {

// Finds the points in a view. Queries may run on several threads at once.
class ViewGrid {
 public:
  void rebuild(std::span<const Vec2> points);

  // The indexes, rising, of the points within the view's outer radius. They are valid until this
  // thread's next call on any grid.
  std::span<uint32_t> select(View view) const;

 private:
  struct Entry {
    Vec2 position;
    uint32_t index = 0;
  };

  uint32_t column_of(float x) const;
  uint32_t row_of(float y) const;
  size_t gather(View view, uint32_t* out) const;

  Vec2 origin_;
  float cell_size_ = 1;
  float cells_per_unit_ = 1;
  uint32_t columns_ = 1;
  uint32_t rows_ = 1;
  std::vector<uint32_t> cell_starts_;
  std::vector<uint32_t> cell_of_point_;
  std::vector<Entry> entries_;  // By row, then by column.
};

}  // namespace throng
