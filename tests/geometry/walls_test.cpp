#include "geometry/walls.h"

#include <gtest/gtest.h>

#include "geometry/random.h"

namespace throng {
namespace {

constexpr float kRadius = 0.4F;
constexpr Rect kRoom{{0, 0}, {40, 40}};

// A spiky shape whose corners are as sharp as a few degrees.
Outline star(Random& random, Vec2 centre, bool closed) {
  Outline outline{.closed = closed};
  constexpr int kPoints = 18;
  for (int i = 0; i < kPoints; ++i) {
    const float reach = random.between(2, 15);
    outline.points.push_back(centre + direction_of(2 * kPi * i / kPoints) * reach);
  }
  if (!closed) outline.points.push_back(outline.points.front());
  return outline;
}

class WallsAnywhere : public testing::TestWithParam<float> {};
INSTANTIATE_TEST_SUITE_P(NearAndFar, WallsAnywhere, testing::Values(0.0F, kMaxCoordinate - 40));

TEST_P(WallsAnywhere, NothingLeavesAThinPenAtAnySpeed) {
  const Vec2 corner{GetParam(), -GetParam()};
  Random random(3);
  for (int pens = 0; pens < 40; ++pens) {
    Vec2 at = corner + kRoom.centre();
    Outline pen = star(random, at, false);
    const Walls walls({corner, corner + kRoom.high}, {&pen, 1});
    pen.closed = true;
    const float radius = random.between(0.05F, 0.8F);
    at = walls.push_out(at, radius);
    float travelled = 0;
    for (int throws = 0; throws < 100; ++throws) {
      const Vec2 step = random.direction() * std::pow(10.0F, random.between(-3, 2));
      for (int ticks = 0; ticks < 8; ++ticks) {
        const Vec2 next = walls.slide(at, step, radius);
        travelled += distance(at, next);
        at = next;
        ASSERT_TRUE(encloses(pen, at));
        ASSERT_GE(walls.clearance(at, 1), radius - 0.005F);
      }
    }
    EXPECT_GT(travelled, 50);
  }
}

TEST_P(WallsAnywhere, ABodySlidesAlongASlantedWallWithoutCatching) {
  const Vec2 corner{GetParam(), GetParam()};
  const Outline wall{{corner, corner + Vec2{20, 15}, corner + Vec2{40, 30}}, false};
  const Walls walls({corner, corner + kRoom.high}, {&wall, 1});
  Vec2 at = corner + Vec2{4, 3.5F};
  for (int tick = 0; tick < 300; ++tick) at = walls.slide(at, {0.125F, 0}, kRadius);
  EXPECT_NEAR(at.x - corner.x, 4 + 300 * 0.125F * 0.64F, 0.1F);
}

TEST(Walls, AWallAlongTheBoundsLeavesNoGapThere) {
  const std::vector<Outline> outlines = {outline_of({{20, 12}, {21, 20}})};
  const Walls walls({{0, 0}, {40, 20}}, outlines);
  EXPECT_TRUE(walls.is_solid({20.3F, 20}));
  EXPECT_FALSE(walls.is_solid({10, 20}));
}

TEST(Walls, SolidMeansInsideAnOddNumberOfOutlines) {
  Random random(4);
  const std::vector<Outline> outlines = {outline_of({{-5, 2}, {38, 50}}),
                                         star(random, kRoom.centre(), true),
                                         outline_of({{19.5F, 19.5F}, {20, 20}})};
  const Walls walls(kRoom, outlines);
  for (int trial = 0; trial < 20'000; ++trial) {
    Vec2 point = random.point_in(kRoom);
    if (trial % 2 == 0) point.y = std::round(point.y);
    const auto inside = [&](const Outline& outline) { return encloses(outline, point); };
    ASSERT_EQ(walls.is_solid(point), std::ranges::count_if(outlines, inside) % 2 == 1);
  }
  EXPECT_TRUE(walls.is_solid({41, 1}));
}

TEST(Walls, SolidHoldsWhereFacesRunThroughTheGridsCorners) {
  Random random(5);
  const auto whole_point = [&] {
    return Vec2{static_cast<float>(random.below(49)) - 4, static_cast<float>(random.below(49)) - 4};
  };
  for (int trial = 0; trial < 200; ++trial) {
    const std::vector<Outline> outlines = {
        outline_of(Rect::spanning(whole_point(), whole_point())),
        {{whole_point(), whole_point(), whole_point(), whole_point(), whole_point()}}};
    const Walls walls(kRoom, outlines);
    for (int sample = 0; sample < 500; ++sample) {
      const Vec2 point = kRoom.grown(-1).clamp(whole_point());
      const bool odd = encloses(outlines[0], point) != encloses(outlines[1], point);
      ASSERT_EQ(walls.is_solid(point), odd) << trial << ": " << point.x << "," << point.y;
    }
  }
}

TEST(Walls, RepeatedPointsAreDropped) {
  const Outline wall{{{10, 0}, {10, 20}, {10, 20}, {10, 40}}, false};
  EXPECT_NEAR(Walls(kRoom, {&wall, 1}).slide({5, 20}, {9, 0}, kRadius).x, 9.6F, 1e-4);
}

TEST(Walls, NoRayPassesBetweenTilesThatTouchAtACorner) {
  const std::vector<Outline> tiles = {outline_of({{5, 5}, {6, 6}}), outline_of({{6, 6}, {7, 7}})};
  EXPECT_NEAR(Walls(kRoom, tiles).sweep({7, 5}, {5, 7}, 0), 0.5F, 1e-4);
}

TEST(Walls, ABodyIsPushedOutOfAWedgeAndOffAFace) {
  const std::vector<Outline> outlines = {{{{30, 17}, {5, 20}, {30, 23}}, false},
                                         outline_of({{5, 5}, {9, 9}})};
  const Walls walls(kRoom, outlines);
  for (const Vec2 start : {Vec2{7, 20}, Vec2{5, 7}, Vec2{7, 5}, Vec2{9, 9}, Vec2{0, 3}}) {
    const Vec2 end = walls.push_out(start, kRadius);
    EXPECT_FALSE(walls.is_solid(end)) << start.x << "," << start.y;
    EXPECT_GE(walls.clearance(end, 1), kRadius - 0.005F) << start.x << "," << start.y;
  }
}

TEST(Walls, OverlappingBlockersAreSolidUntilRemoved) {
  Walls walls(kRoom, {});
  const Walls before = walls;
  walls.set_blockers(std::vector{outline_of({{5, 5}, {9, 9}}), outline_of({{6, 6}, {12, 8}})});
  EXPECT_TRUE(walls.is_solid({7, 7}));
  EXPECT_FALSE(walls.is_clear({10, 1}, {10, 20}, kRadius));
  EXPECT_FALSE(before.is_solid({7, 7}));
  walls.set_blockers({});
  EXPECT_TRUE(walls.is_clear({10, 1}, {10, 20}, kRadius));
}

}  // namespace
}  // namespace throng
