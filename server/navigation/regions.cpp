#include "navigation/regions.h"

#include <numeric>

namespace throng {
namespace {

constexpr int kWest = 4;
constexpr int kNorth = 6;

uint32_t root_of(std::vector<uint32_t>& parents, uint32_t run) {
  while (parents[run] != run) run = parents[run] = parents[parents[run]];
  return run;
}

}  // namespace

Regions::Regions(const NavGrid& grid) {
  std::vector<uint32_t> parents;
  std::vector<uint32_t> run_above(grid.columns());
  std::vector<uint32_t> run_here(grid.columns());
  for (Cell cell{1, 1}; cell.y + 1 < grid.rows(); ++cell.y, run_above.swap(run_here)) {
    uint32_t last_joined = 0;
    for (cell.x = 1; cell.x + 1 < grid.columns(); ++cell.x) {
      const NavGrid::Node node = grid.node(cell);
      if (!node.exists) continue;
      if (!node.leads(kWest)) {
        last_joined = static_cast<uint32_t>(runs_.size());
        parents.push_back(last_joined);
        runs_.push_back({cell});
      }
      const uint32_t run = run_here[cell.x] = static_cast<uint32_t>(runs_.size() - 1);
      ++runs_.back().length;
      for (int side = -1; side <= 1; ++side) {
        const uint32_t above = run_above[cell.x + side];
        if (above == last_joined || !node.leads(kNorth + side)) continue;
        parents[root_of(parents, run)] = root_of(parents, above);
        last_joined = above;
      }
      // Most cells are in the open, under a run that this one has joined, and only lengthen it.
      const NavGrid::Node* const row = &grid.node({0, cell.y});
      int end = cell.x + 1;
      while (run_above[end - 1] == last_joined && row[end].links == 0xff &&
             run_above[end + 1] == last_joined && run_above[end] == last_joined) {
        ++end;
      }
      std::fill(run_here.data() + cell.x + 1, run_here.data() + end, run);
      runs_.back().length += end - cell.x - 1;
      cell.x = static_cast<int16_t>(end - 1);
    }
  }

  std::vector<uint32_t> cells_of_root(runs_.size());
  std::vector<uint32_t> roots;
  for (uint32_t run = 0; run < runs_.size(); ++run) {
    const uint32_t root = root_of(parents, run);
    if (cells_of_root[root] == 0) roots.push_back(root);
    runs_[run].cells_before = cells_of_root[root];
    cells_of_root[root] += runs_[run].length;
  }
  std::ranges::sort(roots, {},
                    [&](uint32_t root) { return std::pair(-int64_t{cells_of_root[root]}, root); });
  for (const uint32_t root : roots) {
    sizes_.push_back(cells_of_root[root]);
    runs_[root].region = count();
  }
  for (uint32_t run = 0; run < runs_.size(); ++run) {
    runs_[run].region = runs_[root_of(parents, run)].region;
  }
  std::vector<uint32_t> next_place(count() + 2);
  for (const Run& run : runs_) ++next_place[run.region + 1];
  std::partial_sum(next_place.begin(), next_place.end(), next_place.begin());
  by_region_.resize(runs_.size());
  for (uint32_t run = 0; run < runs_.size(); ++run)
    by_region_[next_place[runs_[run].region]++] = run;
}

Region Regions::of(Cell cell) const {
  const auto after =
      std::ranges::upper_bound(runs_, std::pair(cell.y, cell.x), {},
                               [](const Run& run) { return std::pair(run.first.y, run.first.x); });
  return std::prev(after)->region;
}

Cell Regions::cell_of(Region region, uint32_t index) const {
  const auto after = std::ranges::upper_bound(
      by_region_, std::pair(region, index), {},
      [&](uint32_t run) { return std::pair(runs_[run].region, runs_[run].cells_before); });
  const Run& run = runs_[*std::prev(after)];
  return run.first + Cell{static_cast<int16_t>(index - run.cells_before), 0};
}

}  // namespace throng
