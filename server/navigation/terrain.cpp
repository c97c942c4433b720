#include "navigation/terrain.h"

namespace throng {
namespace {

// In units. A body may be kept from a gap that is up to twice this much wider than itself.
constexpr float kSizeSpread = 0.101F;

// Bodies of one size must fit the same corridors of whole or half tiles.
bool are_one_size(float smaller, float larger) {
  return larger - smaller <= kSizeSpread && std::ceil(smaller * 4) == std::ceil(larger * 4);
}

template <class T>
T& unshared(std::shared_ptr<T>& shared) {
  if (shared.use_count() > 1) shared = std::make_shared<T>(*shared);
  return *shared;
}

}  // namespace

Terrain::Terrain(const Walls& walls, std::span<const float> radii)
    : walls_(walls), clearance_(std::make_shared<ClearanceMap>(walls)) {
  std::vector<float> largest_first(radii.begin(), radii.end());
  std::ranges::sort(largest_first, std::greater{});
  for (const float radius : largest_first) {
    if (!sizes_.empty() && are_one_size(radius, sizes_.back().grid->radius())) continue;
    const auto grid = std::make_shared<NavGrid>(walls_, *clearance_, radius);
    sizes_.push_back({grid, std::make_shared<Regions>(*grid)});
  }
}

void Terrain::set_blockers(std::span<const Outline> blockers) {
  std::vector<Rect> changed;
  const auto add_missing = [&](std::span<const Outline> these, std::span<const Outline> from) {
    for (const Outline& outline : these) {
      if (!outline.points.empty() && std::ranges::find(from, outline) == from.end()) {
        changed.push_back(bounds_of(outline));
      }
    }
  };
  add_missing(blockers, walls_.blockers());
  add_missing(walls_.blockers(), blockers);
  if (changed.empty()) return;

  ++revision_;
  last_change_ = changed.front();
  for (const Rect box : changed) last_change_ = last_change_.including(box.low).including(box.high);
  walls_.set_blockers(blockers);
  for (const Rect box : changed) unshared(clearance_).update(walls_, box);
  for (Size& size : sizes_) {
    for (const Rect box : changed) unshared(size.grid).update(walls_, *clearance_, box);
    size.regions.reset();
  }
}

size_t Terrain::size_of(float radius) const {
  size_t size = 0;
  while (size + 1 < sizes_.size() && grid(size + 1).radius() >= radius) ++size;
  return size;
}

const Regions& Terrain::regions(float radius) const {
  const Size& size = sizes_[size_of(radius)];
  if (!size.regions) size.regions = std::make_shared<Regions>(*size.grid);
  return *size.regions;
}

Region Terrain::region_at(Vec2 point, float radius) const {
  if (!walls_.bounds().contains(point)) return kNoRegion;
  const std::optional<Cell> cell = grid(size_of(radius)).node_near(walls_, *clearance_, point);
  return cell ? regions(radius).of(*cell) : kNoRegion;
}

uint32_t Terrain::spot_count(Region region, float radius) const {
  const Regions& all = regions(radius);
  return region == kNoRegion || region > all.count() ? 0 : all.size_of(region);
}

Vec2 Terrain::spot(Region region, uint32_t index, float radius) const {
  return grid(size_of(radius)).position_of(regions(radius).cell_of(region, index));
}

}  // namespace throng
