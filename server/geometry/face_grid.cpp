#include "geometry/face_grid.h"

#include <numeric>

namespace throng {
namespace {

// Covers rounding, so that a face on a cell's border is listed on both sides.
constexpr float kListingMargin = 0.004F;

int cells_across(float size, float cell_size) {
  return std::max(1, static_cast<int>(std::ceil(size / cell_size)));
}

}  // namespace

FaceGrid::FaceGrid(Rect area, float cell_size, std::span<const Outline> outlines, bool fenced)
    : area_(area),
      cell_size_(cell_size),
      cells_per_unit_(1 / cell_size),
      columns_(cells_across(area.size().x, cell_size)),
      rows_(cells_across(area.size().y, cell_size)),
      corner_is_solid_(cell_at(rows_, 0)) {
  for (const Outline& outline : outlines) add_faces(outline, outline.closed);
  if (fenced) add_faces(outline_of(area), false);
  list_faces();

  for (int row = 0; row < rows_; ++row) {
    bool solid = false;
    for (const uint32_t index : listed(row, 0, 0)) {
      const Face& face = faces_[index];
      solid ^= face.bounds_solid && crosses_left_of(face.p, face.q, corner_of(row, 0));
    }
    for (int column = 0; column < columns_; ++column) {
      corner_is_solid_[cell_at(row, column)] = solid;
      solid ^= are_parted(row, column, corner_of(row, column + 1));
    }
  }
}

void FaceGrid::add_faces(const Outline& outline, bool bounds_solid) {
  const size_t count = outline.points.size();
  for (size_t i = outline.closed ? 0 : 1; i < count; ++i) {
    const Vec2 p = outline.points[(i + count - 1) % count];
    const Vec2 q = outline.points[i];
    if (const std::optional<Line> line = line_through(p, q)) {
      faces_.push_back({p, q, *line, distance(p, q), bounds_solid});
    }
  }
}

void FaceGrid::list_faces() {
  const auto for_each_listing = [&](auto&& visit) {
    for (uint32_t index = 0; index < faces_.size(); ++index) {
      const Face& face = faces_[index];
      for_each_row_along(face.p, face.q, kListingMargin, [&](int row, int first, int last) {
        for (int column = first; column <= last; ++column) visit(cell_at(row, column), index);
      });
    }
  };
  starts_.assign(cell_at(rows_, 0) + 2, 0);
  for_each_listing([&](size_t cell, uint32_t) { ++starts_[cell + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for_each_listing([&](size_t cell, uint32_t index) { entries_[starts_[cell + 1]++] = index; });
}

// Whether an odd number of solid faces cross the way from a cell's corner to a point in it. The way
// runs along the cell's top and then down, so only the cell's own faces can.
bool FaceGrid::are_parted(int row, int column, Vec2 point) const {
  const Vec2 corner = corner_of(row, column);
  const Vec2 turn{point.x, corner.y};
  bool parted = false;
  for (const uint32_t index : listed(row, column, column)) {
    const Face& face = faces_[index];
    if (!face.bounds_solid) continue;
    parted ^= crosses_left_of(face.p, face.q, corner) != crosses_left_of(face.p, face.q, turn);
    parted ^= crosses_above(face.p, face.q, turn) != crosses_above(face.p, face.q, point);
  }
  return parted;
}

bool FaceGrid::encloses(Vec2 point) const {
  const int row = row_of(point.y);
  const int column = column_of(point.x);
  return corner_is_solid_[cell_at(row, column)] != are_parted(row, column, point);
}

}  // namespace throng
