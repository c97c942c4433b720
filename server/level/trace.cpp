#include "level/trace.h"

#include <algorithm>
#include <numeric>

namespace throng::levels {
namespace {

// In steps. A corner or sliver thinner than this is only the rounding of the cuts.
constexpr double kTolerance = 16;

// Equal for edges on the same line.
struct Line {
  int32_t dx;
  int32_t dy;
  int64_t offset;

  friend auto operator<=>(const Line&, const Line&) = default;
};

Line line_of(Edge edge) {
  const auto [low, high] = std::minmax(edge.from, edge.to);
  const int32_t divisor = std::gcd(high.x - low.x, high.y - low.y);
  const int32_t dx = (high.x - low.x) / divisor;
  const int32_t dy = (high.y - low.y) / divisor;
  return {dx, dy, int64_t{dx} * low.y - int64_t{dy} * low.x};
}

// Adds up the edges along each line, and appends what is left.
void cancel(std::vector<Edge> shared, std::vector<Edge>& out) {
  std::vector<std::pair<Line, Edge>> sorted;
  sorted.reserve(shared.size());
  for (const Edge edge : shared) {
    if (edge.from != edge.to) sorted.emplace_back(line_of(edge), edge);
  }
  shared = std::vector<Edge>();
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });

  std::vector<std::pair<GridPoint, int>> ends;
  for (size_t i = 0; i < sorted.size();) {
    ends.clear();
    for (const Line line = sorted[i].first; i < sorted.size() && sorted[i].first == line; ++i) {
      ends.insert(ends.end(), {{sorted[i].second.from, 1}, {sorted[i].second.to, -1}});
    }
    std::sort(ends.begin(), ends.end());
    int forward = 0;
    for (size_t k = 0; k + 1 < ends.size(); ++k) {
      forward += ends[k].second;
      const GridPoint a = ends[k].first;
      const GridPoint b = ends[k + 1].first;
      if (a != b) out.insert(out.end(), std::abs(forward), forward > 0 ? Edge{a, b} : Edge{b, a});
    }
  }
}

double squared_distance(GridPoint a, GridPoint b) {
  const double dx = a.x - b.x;
  const double dy = a.y - b.y;
  return dx * dx + dy * dy;
}

// True of a point along a face, and of the tip of a crack.
bool is_needless(GridPoint a, GridPoint b, GridPoint c) {
  const double longest =
      std::max({squared_distance(a, b), squared_distance(b, c), squared_distance(a, c)});
  const double turn = turn_of(a, b, c);
  return turn * turn <= kTolerance * kTolerance * longest;
}

// Overwrites the loop.
std::span<const GridPoint> corners_of(std::span<GridPoint> loop) {
  size_t end = 0;
  for (const GridPoint point : loop) {
    while (end >= 2 && is_needless(loop[end - 2], loop[end - 1], point)) --end;
    loop[end++] = point;
  }
  size_t start = 0;
  while (end - start >= 3) {
    if (is_needless(loop[end - 2], loop[end - 1], loop[start])) {
      --end;
    } else if (is_needless(loop[end - 1], loop[start], loop[start + 1])) {
      ++start;
    } else {
      break;
    }
  }
  return loop.subspan(start, end - start);
}

// Rises with the angle by which `next` turns toward the solid, from -2 to 2.
double turn_between(Edge edge, Edge next) {
  const double across = turn_of(edge.from, edge.to, next.to);
  const double ahead = static_cast<double>(edge.to.x - edge.from.x) * (next.to.x - next.from.x) +
                       static_cast<double>(edge.to.y - edge.from.y) * (next.to.y - next.from.y);
  return std::copysign(1 - ahead / (std::abs(ahead) + std::abs(across)), across);
}

uint64_t key_of(GridPoint point) {
  constexpr int64_t kBias = int64_t{1} << 31;
  return static_cast<uint64_t>(point.x + kBias) << 32 | static_cast<uint64_t>(point.y + kBias);
}

// The first of the sorted edges that starts at the end of edge `from`. It is usually close by.
size_t first_after(std::span<const Edge> edges, size_t from) {
  const uint64_t key = key_of(edges[from].to);
  const auto is_before = [&](const Edge& edge) { return key_of(edge.from) < key; };
  size_t low = from;
  size_t high = from;
  for (size_t step = 4; low > 0 && !is_before(edges[low]); step *= 4) {
    high = low;
    low -= std::min(low, step);
  }
  for (size_t step = 4; high < edges.size() && is_before(edges[high]); step *= 4) {
    low = high;
    high = std::min(edges.size(), high + step);
  }
  return std::partition_point(edges.begin() + low, edges.begin() + high, is_before) - edges.begin();
}

// Where solids touch at a point, turning away from the solid keeps them in one outline.
size_t successor(std::span<const Edge> edges, const std::vector<bool>& used, size_t from,
                 size_t first) {
  const Edge edge = edges[from];
  size_t best = edges.size();
  for (size_t i = first_after(edges, from); i < edges.size() && edges[i].from == edge.to; ++i) {
    if (used[i] && i != first) continue;
    if (best == edges.size() || turn_between(edge, edges[i]) < turn_between(edge, edges[best]))
      best = i;
  }
  return best;
}

}  // namespace

std::vector<Outline> trace(Edges all) {
  std::vector<Edge> edges = std::move(all.final);
  cancel(std::move(all.shared), edges);
  std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
    return key_of(a.from) != key_of(b.from) ? key_of(a.from) < key_of(b.from) : a.to < b.to;
  });

  std::vector<Outline> outlines;
  std::vector<bool> used(edges.size());
  std::vector<GridPoint> loop;
  for (size_t first = 0; first < edges.size(); ++first) {
    loop.clear();
    // As many edges leave each point as reach it, so there is always a successor.
    for (size_t i = first; !used[i]; i = successor(edges, used, i, first)) {
      used[i] = true;
      loop.push_back(edges[i].from);
    }
    const std::span<const GridPoint> corners = corners_of(loop);
    Outline outline;
    outline.points.reserve(corners.size());
    for (const GridPoint corner : corners) {
      const Vec2 point =
          Vec2{static_cast<float>(corner.x), static_cast<float>(corner.y)} / kStepsPerUnit;
      // Far from the origin, a float may not tell two corners apart.
      if (outline.points.empty() || point != outline.points.back()) outline.points.push_back(point);
    }
    if (outline.points.size() > 1 && outline.points.front() == outline.points.back())
      outline.points.pop_back();
    if (outline.points.size() >= 3) outlines.push_back(std::move(outline));
  }
  return outlines;
}

}  // namespace throng::levels
