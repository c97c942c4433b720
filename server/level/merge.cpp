#include "level/merge.h"

#include <algorithm>
#include <clipper.hpp>

#include "level/limits.h"
#include "level/text.h"
#include "level/trace.h"

// Clipper's time grows with the square of the shapes, so the level is halved until each part holds
// few. The parts' edges are then added up, and those along the cuts cancel.
namespace throng::levels {
namespace {

constexpr size_t kPointsInPart = 128;

// Long shapes that cross each other make work out of all proportion to the file. It is counted in
// points that cutting adds, and the allowance is several times what tiles and drawn shapes need.
constexpr size_t kBaseWork = 800'000;
constexpr size_t kWorkForPoint = 2;
constexpr size_t kWorkOfCrossing = 4;

enum class Axis : uint8_t { kX, kY };

int32_t& along(GridPoint& point, Axis axis) { return axis == Axis::kX ? point.x : point.y; }
int32_t along(const GridPoint& point, Axis axis) { return axis == Axis::kX ? point.x : point.y; }

GridPoint crossing(GridPoint a, GridPoint b, Axis axis, int32_t at) {
  if (b < a) std::swap(a, b);  // Two shapes that share an edge must agree on the point.
  const double share = (static_cast<double>(at) - along(a, axis)) /
                       (static_cast<double>(along(b, axis)) - along(a, axis));
  const auto between = [&](double from, double to) {
    return static_cast<int32_t>(std::floor(from + (to - from) * share + 0.5));
  };
  GridPoint point{between(a.x, b.x), between(a.y, b.y)};
  along(point, axis) = at;
  return point;
}

// What lies below `at` for a side of -1, or above it for 1.
Solids cut(const Solids& solids, Axis axis, int32_t at, int side) {
  const auto depth = [&](GridPoint point) { return (int64_t{along(point, axis)} - at) * side; };
  Solids part;
  for (GridBox box : solids.boxes) {
    if (depth(side < 0 ? box.low : box.high) <= 0) continue;
    GridPoint& near = side < 0 ? box.high : box.low;
    if (depth(near) < 0) along(near, axis) = at;
    part.boxes.push_back(box);
  }
  const GridPoint* next = solids.points.data();
  for (const Solids::Ring ring : solids.rings) {
    const std::span<const GridPoint> points(next, ring.size);
    next += ring.size;
    if (std::ranges::none_of(points, [&](GridPoint p) { return depth(p) > 0; })) continue;
    const size_t start = part.points.size();
    GridPoint last = points.back();
    for (const GridPoint point : points) {
      if (depth(last) * depth(point) < 0) part.points.push_back(crossing(last, point, axis, at));
      if (depth(point) >= 0) part.points.push_back(point);
      last = point;
    }
    part.rings.push_back({static_cast<uint32_t>(part.points.size() - start), ring.convex});
  }
  return part;
}

size_t size_of(const Solids& solids) { return solids.boxes.size() + solids.points.size(); }
size_t point_count(const Solids& solids) { return 4 * solids.boxes.size() + solids.points.size(); }

class Merger {
 public:
  explicit Merger(size_t points) : work_left_(kBaseWork + kWorkForPoint * points) {}

  void add(Solids solids, GridBox area) {
    if (std::ranges::count(solids.boxes, area) > 0) solids = {.boxes = {area}};
    const GridPoint size{area.high.x - area.low.x, area.high.y - area.low.y};
    const Axis axis = size.x > size.y ? Axis::kX : Axis::kY;
    const size_t points = point_count(solids);
    if (points <= kPointsInPart || along(size, axis) < 2 * kStepsPerUnit) {
      if (solids.rings.empty() && points <= kPointsInPart) {
        add_boxes(solids.boxes, area);
      } else {
        if (points > kPointsInPart) spend(points * points / kPointsInPart, area);
        add_polygons(solids, area);
      }
      kWallFaces.check(edges.final.size() + edges.shared.size());
      return;
    }
    // On a whole unit, so as to pass between tiles.
    const int32_t middle = (along(area.low, axis) + along(size, axis) / 2) & -kStepsPerUnit;
    GridBox lower = area;
    GridBox upper = area;
    along(lower.high, axis) = along(upper.low, axis) = middle;
    const size_t before = size_of(solids);
    Solids below = cut(solids, axis, middle, -1);
    solids = cut(solids, axis, middle, 1);
    spend(std::max(size_of(below) + size_of(solids), before) - before, area);
    add(std::move(below), lower);
    add(std::move(solids), upper);
  }

  Edges edges;

 private:
  void spend(size_t work, GridBox area) {
    if (work > work_left_) {
      fail("too many solid shapes overlap to be merged, around (" +
           std::to_string(area.low.x / kStepsPerUnit) + ", " +
           std::to_string(area.low.y / kStepsPerUnit) + ")");
    }
    work_left_ -= work;
  }

  // Paints the boxes on a grid of their own coordinates, which is far quicker than Clipper.
  void add_boxes(std::span<const GridBox> boxes, GridBox area) {
    const auto lines_of = [&](Axis axis) {
      std::vector<int32_t> lines;
      lines.reserve(2 * boxes.size());
      for (const GridBox& box : boxes)
        lines.insert(lines.end(), {along(box.low, axis), along(box.high, axis)});
      std::ranges::sort(lines);
      lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
      return lines;
    };
    const std::vector<int32_t> xs = lines_of(Axis::kX);
    const std::vector<int32_t> ys = lines_of(Axis::kY);
    // Cell (i, j) ends at xs[i] and ys[j], so the grid has an empty border.
    const size_t stride = xs.size() + 1;
    std::vector<int8_t> solid(stride * (ys.size() + 1));
    const auto after = [](const std::vector<int32_t>& lines, int32_t at) {
      return std::ranges::upper_bound(lines, at) - lines.begin();
    };
    for (const GridBox& box : boxes) {
      const auto left = after(xs, box.low.x);
      const auto width = after(xs, box.high.x) - left;
      for (auto j = after(ys, box.low.y); ys[j - 1] < box.high.y; ++j)
        std::fill_n(&solid[j * stride + left], width, 1);
    }
    for (size_t j = 0; j < ys.size(); ++j) {
      add_runs(
          xs.size(), ys[j] == area.low.y || ys[j] == area.high.y,
          [&](size_t i) { return solid[(j + 1) * stride + i] - solid[j * stride + i]; },
          [&](size_t i) { return GridPoint{xs[i], ys[j]}; });
    }
    for (size_t i = 0; i < xs.size(); ++i) {
      add_runs(
          ys.size(), xs[i] == area.low.x || xs[i] == area.high.x,
          [&](size_t j) { return solid[j * stride + i] - solid[j * stride + i + 1]; },
          [&](size_t j) { return GridPoint{xs[i], ys[j]}; });
    }
  }

  // direction(k) is that of the edge, if any, between point(k - 1) and point(k).
  template <class Direction, class PointAt>
  void add_runs(size_t count, bool on_cut, Direction direction, PointAt point) {
    std::vector<Edge>& out = on_cut ? edges.shared : edges.final;
    size_t start = 0;
    for (size_t k = 0; k < count; ++k) {
      if (direction(k) == direction(k + 1)) continue;
      if (direction(k) > 0) out.push_back({point(start), point(k)});
      if (direction(k) < 0) out.push_back({point(k), point(start)});
      start = k;
    }
  }

  ClipperLib::Paths unite(const ClipperLib::Paths& paths, ClipperLib::PolyFillType fill,
                          GridBox area) {
    ClipperLib::Clipper clipper;
    ClipperLib::Paths result;
    // Adding fails only if no path has an area.
    if (clipper.AddPaths(paths, ClipperLib::ptSubject, true) &&
        !clipper.Execute(ClipperLib::ctUnion, result, fill, fill)) {
      fail("the solid shapes could not be merged");
    }
    ptrdiff_t crossings = 0;
    for (const ClipperLib::Path& path : result) crossings += std::ssize(path);
    for (const ClipperLib::Path& path : paths) crossings -= std::ssize(path);
    if (crossings > 0) spend(kWorkOfCrossing * crossings, area);
    return result;
  }

  void add_polygons(const Solids& solids, GridBox area) {
    ClipperLib::Paths paths;
    for (const auto [low, high] : solids.boxes) {
      paths.push_back({{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}});
    }
    const GridPoint* next = solids.points.data();
    for (const Solids::Ring ring : solids.rings) {
      ClipperLib::Path path(ring.size);
      for (ClipperLib::IntPoint& point : path) {
        point = {next->x, next->y};
        ++next;
      }
      if (ring.convex) {
        paths.push_back(std::move(path));
        continue;
      }
      for (ClipperLib::Path& simple : unite({path}, ClipperLib::pftEvenOdd, area)) {
        paths.push_back(std::move(simple));
      }
    }
    const auto narrowed = [](ClipperLib::IntPoint p) {
      return GridPoint{static_cast<int32_t>(p.X), static_cast<int32_t>(p.Y)};
    };
    // Clipper leaves a few seams, so any of its edges may be shared.
    for (const ClipperLib::Path& path : unite(paths, ClipperLib::pftNonZero, area)) {
      for (size_t i = 0; i < path.size(); ++i) {
        edges.shared.push_back({narrowed(path[i]), narrowed(path[(i + 1) % path.size()])});
      }
    }
  }

  size_t work_left_;
};

}  // namespace

void Solids::add_polygon(std::span<const GridPoint> polygon) {
  // Convex: it always turns the same way, and goes round only once.
  int left = 0;
  int right = 0;
  int reversals = 0;
  const size_t size = polygon.size();
  for (size_t i = 0; i < size; ++i) {
    const GridPoint a = polygon[i];
    const GridPoint b = polygon[(i + 1) % size];
    const GridPoint c = polygon[(i + 2) % size];
    left += turn_of(a, b, c) > 0;
    right += turn_of(a, b, c) < 0;
    reversals += (a < b) != (b < c);
  }
  rings.push_back({static_cast<uint32_t>(size), (left == 0 || right == 0) && reversals == 2});
  if (right > 0) {
    points.insert(points.end(), polygon.rbegin(), polygon.rend());
  } else {
    points.insert(points.end(), polygon.begin(), polygon.end());
  }
}

std::vector<Outline> merge(Solids solids, GridBox bounds) {
  Merger merger(point_count(solids));
  for (const Axis axis : {Axis::kX, Axis::kY}) {
    solids = cut(solids, axis, along(bounds.low, axis), 1);
    solids = cut(solids, axis, along(bounds.high, axis), -1);
  }
  merger.add(std::move(solids), bounds);
  return trace(std::move(merger.edges));
}

}  // namespace throng::levels
