#include "geometry/random.h"
#include "level/maps.h"

namespace throng {
namespace {

using testing::ElementsAre;
using testing::SizeIs;

std::vector<Outline> walls_of(const std::string& body, int side = 10) {
  return load(tmx(objects("collision", body), side, side)).level.walls;
}

std::string polygon(const std::vector<Vec2>& points) {
  std::string text;
  for (const Vec2 p : points)
    text += std::to_string(p.x * 10) + "," + std::to_string(p.y * 10) + " ";
  return "<object><polygon points=\"" + text + "\"/></object>";
}

float gap_to(const Outline& outline, Vec2 point) {
  float least = 1e9;
  Vec2 a = outline.points.back();
  for (const Vec2 b : outline.points) {
    const float share = std::clamp(dot(point - a, b - a) / length_squared(b - a), 0.0F, 1.0F);
    least = std::min(least, distance(point, a + (b - a) * share));
    a = b;
  }
  return least;
}

// Every corner turns, and no face has the same on both of its sides.
void expect_seamless(const Level& level) {
  for (const Outline& wall : level.walls) {
    const size_t size = wall.points.size();
    for (size_t i = 0; i < size; ++i) {
      const Vec2 a = wall.points[i];
      const Vec2 b = wall.points[(i + 1) % size];
      ASSERT_NE(cross(b - a, wall.points[(i + 2) % size] - b), 0) << b.x << ' ' << b.y;
      if (distance(a, b) < 0.2F) continue;
      const Vec2 middle = a + (b - a) * 0.43F;
      const Vec2 aside = perpendicular(normalised(b - a)) * 0.0002F;
      ASSERT_NE(is_solid(level, middle + aside), is_solid(level, middle - aside))
          << middle.x << ' ' << middle.y;
    }
  }
}

TEST(Outlines, TilesAndShapesThatTouchBecomeOne) {
  const auto walls =
      load(tmx(tiles("collision", "1,0,0,0") +
                   objects("collision", square(1) + polygon({{2, 0}, {3, 0}, {2, 1}}) +
                                            polygon({{2, 1}, {3, 0}, {3, 1}})),
               4, 1))
          .level.walls;
  EXPECT_THAT(walls, ElementsAre(outline_of({{0, 0}, {3, 1}})));
}

TEST(Outlines, AnEditorsRoundingLeavesNoCrack) {
  EXPECT_THAT(walls_of(R"(<object x="13.3333" width="6.66667" height="10"/>)" + square(2)),
              ElementsAre(testing::Field(&Outline::points, SizeIs(4))));
}

TEST(Outlines, DiagonalTilesAreOneWall) {
  EXPECT_THAT(load("type octile\nheight 3\nwidth 3\nmap\n@..\n.@.\n@.@").level.walls, SizeIs(1));
}

TEST(Outlines, APolylineStaysThinEvenWhenItsEndsMeet) {
  EXPECT_THAT(
      walls_of(R"(<object><polyline points="10,10 20,10 20,10 30,10 30,30 10,10"/></object>)"),
      ElementsAre(Outline{{{1, 1}, {3, 1}, {3, 3}, {1, 1}}, false}));
  EXPECT_THAT(walls_of(R"(<object><polyline points="-20,10 50000,10"/></object>)"),
              ElementsAre(Outline{{{-2, 1}, {74, 1}}, false}));
}

TEST(Outlines, AShapeWithNoWidthIsAThinWallAndOneWithNoSizeIsNothing) {
  EXPECT_THAT(walls_of(R"(<object x="10" y="10" width="0" height="20"/><object x="50" y="50"/>
                          <object x="70"><polyline points="0,0 0,0"/></object>)"),
              ElementsAre(Outline{{{1, 1}, {1, 3}}, false}));
}

TEST(Outlines, APolygonThatCrossesItselfKeepsBothLobes) {
  const Level level{.walls = walls_of(polygon({{0, 0}, {4, 4}, {4, 0}, {0, 4}}) +
                                      polygon({{0, 1}, {0, 3}, {9, 2}}))};
  EXPECT_TRUE(is_solid(level, {0.5, 2}));
  EXPECT_TRUE(is_solid(level, {3.5, 2}));
  EXPECT_TRUE(is_solid(level, {3.8, 0.5}));
  EXPECT_FALSE(is_solid(level, {2, 0.5}));
}

TEST(Outlines, TheFarCornerOfTheLargestLevelIsExact) {
  EXPECT_THAT(
      extent(tmx(
          objects("collision", R"(<object x="40901.23" y="40912.34" width="7.77" height="900"/>)"),
          4096, 4096)),
      is_near({4090.123, 4091.234, 4090.9, 4096}));
}

TEST(Outlines, RandomTilesKeepTheirPlan) {
  constexpr int kSide = 48;
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    Random random(seed);
    std::string csv;
    std::string expected;
    for (int i = 0; i < kSide * kSide; ++i) {
      const bool solid = random.below(4) < seed;
      csv += solid ? "1," : "0,";
      expected += std::string(i > 0 && i % kSide == 0 ? "/" : "") + (solid ? '#' : '.');
    }
    const LoadedLevel loaded = load(tmx(tiles("collision", csv), kSide, kSide));
    EXPECT_EQ(plan(loaded), expected) << "seed " << seed;
    expect_seamless(loaded.level);
  }
}

TEST(Outlines, RandomShapesAreSolidExactlyWhereAnyOfThemIs) {
  constexpr int kSide = 40;
  const Rect bounds{{0, 0}, {kSide, kSide}};
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Outline> shapes;
    std::string body;
    for (int i = 0; i < 160; ++i) {
      const Rect box = Rect::around(random.point_in(bounds), random.between(0.5, 3.5));
      Outline shape = outline_of(box);
      if (i % 3 != 0) shape.points.resize(3 + random.below(4));
      for (Vec2& point : shape.points) {
        if (i % 3 != 0) point = random.point_in(box);
        // On whole units, many edges and corners coincide.
        if (seed % 2 == 0) point = {std::round(point.x), std::round(point.y)};
      }
      body += polygon(shape.points);
      shapes.push_back(shape);
    }
    Level level{.walls = walls_of(body, kSide)};
    std::erase_if(level.walls, [](const Outline& wall) { return !wall.closed; });
    expect_seamless(level);
    for (int i = 0; i < 1000; ++i) {
      const Vec2 point = random.point_in(bounds);
      const bool solid =
          std::ranges::any_of(shapes, [&](const Outline& s) { return encloses(s, point); });
      if (is_solid(level, point) == solid) continue;
      EXPECT_TRUE(
          std::ranges::any_of(shapes, [&](const Outline& s) { return gap_to(s, point) < 0.001F; }));
    }
  }
}

TEST(Outlines, ASlantedWallAcrossABusyLevelKeepsItsFourCorners) {
  std::string body = polygon({{1, 3}, {99, 40.3}, {99, 42.1}, {1, 4.7}});
  for (int i = 0; i < 900; ++i) {
    body +=
        polygon(outline_of(Rect::around({2.0F + i % 90, 60.0F + 2 * (i / 90 % 10)}, 0.25)).points);
  }
  const std::vector<Outline> walls = walls_of(body, 100);
  EXPECT_THAT(walls, SizeIs(901));
  EXPECT_THAT(walls, testing::Each(testing::Field(&Outline::points, SizeIs(4))));
}

}  // namespace
}  // namespace throng
