#include "replication/view_grid.h"

#include <bit>
#include <numeric>

namespace throng {
namespace {

// In units. Smaller cells trim little more from a view of 30, and each row costs a cache miss.
constexpr float kMinCellSize = 4;
// In units: covers rounding where a cell's edge or a chord is worked out.
constexpr float kRoundingMargin = 0.01F;

// Sorts distinct indexes below `limit` in linear time, by marking them in a bitmap. A second
// bitmap marks the first one's words, so that a huge room costs a small view nothing.
void sort_distinct(std::span<uint32_t> indexes, size_t limit) {
  thread_local std::vector<uint64_t> zeros;
  const size_t words = limit / 64 + 1;
  const size_t groups = words / 64 + 1;
  if (zeros.size() < words + groups) zeros.resize(words + groups);
  uint64_t* marks = zeros.data();
  uint64_t* marked_words = marks + words;

  for (const uint32_t index : indexes) {
    marks[index / 64] |= uint64_t{1} << (index % 64);
    marked_words[index / 4096] |= uint64_t{1} << (index / 64 % 64);
  }
  uint32_t* out = indexes.data();
  for (uint32_t group = 0; group < groups; ++group) {
    for (uint64_t pending = marked_words[group]; pending != 0;) {
      const uint32_t word = group * 64 + std::countr_zero(pending);
      const uint64_t bits = marks[word];
      const uint64_t rest = bits & (bits - 1);
      *out++ = word * 64 + std::countr_zero(bits);
      marks[word] = rest;
      // One index a turn, with no inner loop: its length could not be predicted.
      pending &= pending - static_cast<uint64_t>(rest == 0);
    }
    marked_words[group] = 0;
  }
}

}  // namespace

void ViewGrid::rebuild(std::span<const Vec2> points) {
  Rect box = points.empty() ? Rect{} : Rect{points[0], points[0]};
  for (const Vec2 point : points) box = box.including(point);
  const Vec2 size = box.size();
  origin_ = box.low;
  // About one cell for each point at most, so that a small horde on a large level is cheap.
  cell_size_ =
      std::max(kMinCellSize, std::sqrt(size.x * size.y / static_cast<float>(points.size() + 1)));
  cells_per_unit_ = 1 / cell_size_;
  columns_ = static_cast<uint32_t>(size.x * cells_per_unit_) + 1;
  rows_ = static_cast<uint32_t>(size.y * cells_per_unit_) + 1;

  cell_starts_.assign(size_t{columns_} * rows_ + 1, 0);
  cell_of_point_.resize(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    cell_of_point_[i] = row_of(points[i].y) * columns_ + column_of(points[i].x);
    ++cell_starts_[cell_of_point_[i]];
  }
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  entries_.resize(points.size());
  for (auto i = static_cast<uint32_t>(points.size()); i-- > 0;) {
    entries_[--cell_starts_[cell_of_point_[i]]] = {points[i], i};
  }
}

uint32_t ViewGrid::column_of(float x) const {
  return static_cast<uint32_t>(
      std::clamp((x - origin_.x) * cells_per_unit_, 0.0F, static_cast<float>(columns_ - 1)));
}

uint32_t ViewGrid::row_of(float y) const {
  return static_cast<uint32_t>(
      std::clamp((y - origin_.y) * cells_per_unit_, 0.0F, static_cast<float>(rows_ - 1)));
}

size_t ViewGrid::gather(View view, uint32_t* out) const {
  const float radius = view.outer_radius();
  const float reach = radius + kRoundingMargin;
  const uint32_t last_row = row_of(view.centre.y + reach);
  size_t count = 0;
  for (uint32_t row = row_of(view.centre.y - reach); row <= last_row; ++row) {
    const float top = origin_.y + static_cast<float>(row) * cell_size_;
    const float gap = std::max({0.0F, top - view.centre.y, view.centre.y - top - cell_size_});
    const float half_chord = std::sqrt(std::max(0.0F, reach * reach - gap * gap));
    const uint32_t* starts = &cell_starts_[size_t{row} * columns_];
    const uint32_t end = starts[column_of(view.centre.x + half_chord) + 1];
    for (uint32_t i = starts[column_of(view.centre.x - half_chord)]; i < end; ++i) {
      out[count] = entries_[i].index;
      count += length_squared(entries_[i].position - view.centre) <= radius * radius ? 1 : 0;
    }
  }
  return count;
}

std::span<uint32_t> ViewGrid::select(View view) const {
  thread_local std::vector<uint32_t> room;
  if (entries_.empty()) return {};
  if (room.size() < entries_.size()) room.resize(entries_.size());
  if (view.is_whole_room()) {
    const std::span<uint32_t> all(room.data(), entries_.size());
    std::iota(all.begin(), all.end(), 0U);
    return all;
  }
  const std::span<uint32_t> found(room.data(), gather(view, room.data()));
  sort_distinct(found, entries_.size());
  return found;
}

}  // namespace throng
