#include "geometry/angle.h"

namespace throng {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// The remainder is exact by IEEE 754, however large the angle.
double wrapped(double angle) { return std::remainder(angle, kTurn); }

}  // namespace

float wrap_angle(float angle) {
  return std::abs(angle) <= kPi ? angle : static_cast<float>(wrapped(angle));
}

Vec2 direction_of(float heading) {
  // Taylor series for a quarter of the angle, then the double-angle formulas twice.
  const double a = (std::abs(heading) <= kPi ? heading : wrapped(heading)) / 4;
  const double a2 = a * a;
  double sine = a * (1 - a2 / 6 * (1 - a2 / 20 * (1 - a2 / 42 * (1 - a2 / 72))));
  double cosine = 1 - a2 / 2 * (1 - a2 / 12 * (1 - a2 / 30 * (1 - a2 / 56 * (1 - a2 / 90))));
  for (int doubling = 0; doubling < 2; ++doubling) {
    const double doubled = 2 * sine * cosine;
    cosine = cosine * cosine - sine * sine;
    sine = doubled;
  }
  return {static_cast<float>(cosine), static_cast<float>(sine)};
}

}  // namespace throng
