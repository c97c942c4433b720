#include "geometry/line.h"

#include <gtest/gtest.h>

#include "geometry/angle.h"
#include "geometry/random.h"

namespace throng {
namespace {

// The other derivation: y = mx + b, multiplied through by the run so that it survives a vertical.
Line line_from_slope_intercept(Vec2 p, Vec2 q) {
  const double a = double{q.y} - p.y;
  const double b = double{p.x} - q.x;
  const double c = -b * p.y - a * p.x;
  const double size = std::hypot(a, b);
  return {{static_cast<float>(a / size), static_cast<float>(b / size)}, c / size};
}

TEST(Line, BothDerivationsGiveTheSameLineWithOppositeSigns) {
  Random random(1);
  const Rect area = Rect::around({}, 100);
  for (int trial = 0; trial < 3000; ++trial) {
    const Vec2 p = random.point_in(area);
    Vec2 q = random.point_in(area);
    if (trial % 3 == 1) q.x = p.x;
    if (trial % 3 == 2) q.y = p.y;
    const Vec2 point = random.point_in(area);
    ASSERT_NEAR(line_through(p, q)->signed_distance(point),
                -line_from_slope_intercept(p, q).signed_distance(point), 1e-4);
  }
}

TEST(Line, AVerticalFaceIsNoSpecialCase) {
  EXPECT_EQ(line_through({3, 0}, {3, 5})->signed_distance({1, 99}), 2);
}

TEST(Line, EqualPointsHaveNone) { EXPECT_FALSE(line_through({3, 4}, {3, 4})); }

TEST(Line, StaysExactInTheFarCorner) {
  EXPECT_NEAR(line_through({8000, 8000}, {8003, 8004})->signed_distance({7996, 8003}), 5, 1e-5);
}

TEST(Angle, AgreesWithLibm) {
  Random random(2);
  for (int trial = 0; trial < 20'000; ++trial) {
    const float angle = random.between(-20, 20);
    const Vec2 direction = direction_of(angle);
    ASSERT_NEAR(direction.x, std::cos(angle), 3e-7);
    ASSERT_NEAR(direction.y, std::sin(angle), 3e-7);
    ASSERT_NEAR(heading_of(direction * 7), std::atan2(direction.y, direction.x), 1e-6);
  }
}

TEST(Angle, AxesAndZeroAreExact) {
  EXPECT_EQ(heading_of({1, 0}), 0);
  EXPECT_EQ(heading_of({0, 0}), 0);
  EXPECT_EQ(heading_of({0, 2}), kPi / 2);
  EXPECT_EQ(heading_of({-1, 0}), kPi);
}

// `if (|d| > pi) d = 2 pi - d` gives +90 degrees here.
TEST(Angle, WrappingKeepsTheSideOfTheTurn) {
  EXPECT_NEAR(wrap_angle(radians(270)), radians(-90), 1e-6);
  EXPECT_NEAR(wrap_angle(radians(-270)), radians(90), 1e-6);
  EXPECT_LE(std::abs(wrap_angle(3e38F)), kPi);
}

}  // namespace
}  // namespace throng
