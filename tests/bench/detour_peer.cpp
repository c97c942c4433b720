#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <array>
#include <stdexcept>

#include "bench/peer.h"

namespace throng::bench {
namespace {

constexpr float kMeshStep = 0.1F;
constexpr uint16_t kNoPolygon = 0xffff;

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("DetourCrowd failed in ") + what);
}

std::vector<uint16_t> cuts(const std::vector<Rect>& walls, float Vec2::* axis, float size) {
  std::vector<uint16_t> at;
  for (const Rect wall : walls) {
    for (const float edge : {wall.low.*axis - kRadius, wall.high.*axis + kRadius}) {
      at.push_back(std::lround(std::clamp(edge, kRadius, size - kRadius) / kMeshStep));
    }
  }
  std::ranges::sort(at);
  at.erase(std::unique(at.begin(), at.end()), at.end());
  return at;
}

// One tile of rectangles: the level is cut along every edge of the walls, grown by the radius.
void build_mesh(const scenes::Scene& scene, dtNavMesh& mesh) {
  const std::vector<Rect> walls = walls_of(scene);
  const std::vector<uint16_t> xs = cuts(walls, &Vec2::x, scene.size.x);
  const std::vector<uint16_t> ys = cuts(walls, &Vec2::y, scene.size.y);
  const int columns = static_cast<int>(xs.size()) - 1;
  const int rows = static_cast<int>(ys.size()) - 1;

  std::vector<uint16_t> vertices;
  for (const uint16_t y : ys) {
    for (const uint16_t x : xs) vertices.insert(vertices.end(), {x, 0, y});
  }
  std::vector<uint16_t> ids(columns * rows, kNoPolygon);
  int count = 0;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const Vec2 middle =
          Vec2{static_cast<float>(xs[x] + xs[x + 1]), static_cast<float>(ys[y] + ys[y + 1])} *
          (kMeshStep / 2);
      const auto blocks = [&](Rect wall) { return wall.grown(kRadius).contains(middle); };
      if (std::ranges::none_of(walls, blocks)) ids[y * columns + x] = count++;
    }
  }
  const auto id = [&](int x, int y) {
    return x < 0 || y < 0 || x >= columns || y >= rows ? kNoPolygon : ids[y * columns + x];
  };
  const auto vertex = [&](int x, int y) { return static_cast<uint16_t>(y * (columns + 1) + x); };
  std::vector<uint16_t> polygons;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      if (id(x, y) == kNoPolygon) continue;
      polygons.insert(polygons.end(),
                      {vertex(x, y), vertex(x, y + 1), vertex(x + 1, y + 1), vertex(x + 1, y),
                       id(x - 1, y), id(x, y + 1), id(x + 1, y), id(x, y - 1)});
    }
  }

  const std::vector<uint16_t> flags(count, 1);
  const std::vector<uint8_t> areas(count, 0);
  dtNavMeshCreateParams tile{};
  tile.verts = vertices.data();
  tile.vertCount = static_cast<int>(vertices.size() / 3);
  tile.polys = polygons.data();
  tile.polyCount = count;
  tile.nvp = 4;
  tile.polyFlags = flags.data();
  tile.polyAreas = areas.data();
  tile.bmax[0] = scene.size.x;
  tile.bmax[1] = tile.walkableHeight = 2;
  tile.bmax[2] = scene.size.y;
  tile.walkableRadius = kRadius;
  tile.walkableClimb = 0.5F;
  tile.cs = tile.ch = kMeshStep;
  tile.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  require(dtCreateNavMeshData(&tile, &data, &size), "dtCreateNavMeshData");
  require(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)), "dtNavMesh::init");
}

// With separation and without avoidance, which is its fastest useful setting. The range and weight
// gave the least overlap of those tried. Each enemy asks for a new path once a second.
class Detour : public Peer {
 public:
  explicit Detour(const scenes::Scene& scene) : tick_rate_(scene.rules.tick_rate) {
    build_mesh(scene, mesh_);
    dtCrowdAgentParams agent{};
    agent.radius = kRadius;
    agent.height = 2;
    agent.maxSpeed = kSpeed;
    agent.maxAcceleration = 8;
    agent.collisionQueryRange = 2.4F;
    agent.pathOptimizationRange = 30 * kRadius;
    agent.separationWeight = 20;
    agent.updateFlags = DT_CROWD_SEPARATION;
    require(crowd_.init(static_cast<int>(scene.enemy_count()), kRadius, &mesh_), "dtCrowd::init");
    for (const Vec2 start : scene.groups[0].positions) {
      const std::array<float, 3> at = {start.x, 0, start.y};
      const int slot = crowd_.addAgent(at.data(), &agent);
      require(slot >= 0 && crowd_.getAgent(slot)->state == DT_CROWDAGENT_STATE_WALKING, "addAgent");
    }
  }

  void tick(const Orders& orders, std::vector<Vec2>& positions) override {
    goals_.resize(orders.lures.size());
    for (size_t i = 0; i < goals_.size(); ++i) {
      const std::array<float, 3> at = {orders.lures[i].x, 0, orders.lures[i].y};
      crowd_.getNavMeshQuery()->findNearestPoly(at.data(), crowd_.getQueryHalfExtents(),
                                                crowd_.getFilter(0), &goals_[i].polygon,
                                                goals_[i].at.data());
    }
    for (const uint32_t i : orders.alive) {
      if (orders.tick != 0 && i % tick_rate_ != orders.tick % tick_rate_) continue;
      const Goal& goal = goals_[orders.nearest[i]];
      require(crowd_.requestMoveTarget(static_cast<int>(i), goal.polygon, goal.at.data()),
              "requestMoveTarget");
    }
    crowd_.update(orders.seconds, nullptr);
    for (const uint32_t i : orders.alive) {
      const float* at = crowd_.getAgent(static_cast<int>(i))->npos;
      positions[i] = {at[0], at[2]};
    }
  }

  void remove(uint32_t enemy) override { crowd_.removeAgent(static_cast<int>(enemy)); }

 private:
  struct Goal {
    dtPolyRef polygon;
    std::array<float, 3> at;
  };

  uint32_t tick_rate_;
  dtNavMesh mesh_;
  dtCrowd crowd_;
  std::vector<Goal> goals_;
};

}  // namespace

std::unique_ptr<Peer> make_detour(const scenes::Scene& scene) {
  return std::make_unique<Detour>(scene);
}

}  // namespace throng::bench
