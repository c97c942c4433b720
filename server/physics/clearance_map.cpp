#include "physics/clearance_map.h"

namespace throng {
namespace {

// Up to here a cell holds the true distance. Beyond it, one step toward the nearest face gains at
// least kSideGain, or kCornerGain on a diagonal, which bounds the distance from below.
constexpr float kExactRange = 3;
constexpr int kExactSteps = static_cast<int>(kExactRange / ClearanceMap::kStep);
constexpr int kSideGain = 14;
constexpr int kCornerGain = 19;
constexpr int kMostSteps = 255;
// In units. Looking this far first spares most of the search among clutter.
constexpr float kNearRange = 0.75F;
// In units: a face has no effect on cells further off than this.
constexpr float kInfluence = 20;

// A stride shorter than this is slower than testing the faces along kExactStride.
constexpr float kLeastStride = 0.3F;
constexpr float kExactStride = 3;

}  // namespace

ClearanceMap::ClearanceMap(const Walls& walls)
    : origin_(walls.bounds().low - Vec2{1, 1}),
      columns_(static_cast<int>(std::ceil(walls.bounds().size().x)) + 2),
      rows_(static_cast<int>(std::ceil(walls.bounds().size().y)) + 2),
      cells_(static_cast<size_t>(columns_) * rows_) {
  update(walls, walls.bounds());
}

void ClearanceMap::update(const Walls& walls, Rect changed) {
  const Rect window = changed.grown(kInfluence);
  const Vec2 low = walls.bounds().clamp(window.low) - origin_;
  const Vec2 high = walls.bounds().clamp(window.high) - origin_;
  const int left = std::max(static_cast<int>(low.x), 1);
  const int top = std::max(static_cast<int>(low.y), 1);
  const int right = std::min(static_cast<int>(high.x), columns_ - 2);
  const int bottom = std::min(static_cast<int>(high.y), rows_ - 2);

  for (int row = top; row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) {
      const Vec2 centre{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F};
      float gap = walls.clearance(origin_ + centre, kNearRange);
      if (gap >= kNearRange) gap = walls.clearance(origin_ + centre, kExactRange);
      cells_[row * columns_ + column] =
          static_cast<uint8_t>(gap < kExactRange ? gap / kStep : kMostSteps);
    }
  }
  const auto bound_from_behind = [&](int cell, int way) {
    if (cells_[cell] < kExactSteps) return;
    const int behind = cell - way * columns_;
    const int least =
        std::min({int{cells_[cell]}, cells_[cell - way] + kSideGain, cells_[behind] + kSideGain,
                  cells_[behind - 1] + kCornerGain, cells_[behind + 1] + kCornerGain});
    cells_[cell] = static_cast<uint8_t>(std::max(least, kExactSteps));
  };
  for (int row = top; row <= bottom; ++row) {
    for (int column = left; column <= right; ++column)
      bound_from_behind(row * columns_ + column, 1);
  }
  for (int row = bottom; row >= top; --row) {
    for (int column = right; column >= left; --column) {
      bound_from_behind(row * columns_ + column, -1);
    }
  }
}

bool ClearanceMap::is_clear(const Walls& walls, Vec2 from, Vec2 to, float radius) const {
  const float whole = distance(from, to);
  const float end = whole - std::max(at(to) - radius, 0.0F);
  const Vec2 along = (to - from) / std::max(whole, 1e-12F);
  for (float gone = 0; gone < end;) {
    const Vec2 here = from + along * gone;
    // The cell's worst case spares a square root, on which each stride would otherwise wait.
    const Vec2 local = here - origin_;
    const int column = std::clamp(static_cast<int>(local.x), 0, columns_ - 1);
    const int row = std::clamp(static_cast<int>(local.y), 0, rows_ - 1);
    const float stride =
        static_cast<float>(cells_[row * columns_ + column]) * kStep - (kHalfDiagonal + radius);
    if (stride >= kLeastStride) {
      gone += stride;
      continue;
    }
    gone += kExactStride;
    // The pieces overlap, so that a face cannot fall between two.
    const float reach = gone + 0.1F;
    if (!walls.is_clear(here, reach < whole ? from + along * reach : to, radius)) return false;
  }
  return true;
}

}  // namespace throng
