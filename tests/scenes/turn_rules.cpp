#include "scenes/turn_rules.h"

#include "geometry/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scenes/turn_rules.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ai/turn-inl.h"

HWY_BEFORE_NAMESPACE();
namespace throng::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;

HWY_INLINE Floats every(float value) { return hn::Set(kFloats, value); }

HWY_INLINE Floats arc_tangent(Floats y, Floats x) {
  const Floats t = hn::Min(hn::Abs(x), hn::Abs(y)) / hn::Max(hn::Abs(x), hn::Abs(y));
  Floats sum = every(0);
  for (const float term : kArcTangentTerms) sum = sum * (t * t) + every(term);
  Floats angle = sum * t;
  angle = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), every(kPi / 2) - angle, angle);
  return hn::CopySign(hn::IfThenElse(x < every(0), every(kPi) - angle, angle), y);
}

HWY_INLINE Floats wrapped(Floats angle) {
  return angle - hn::Round(angle * every(0.5F / kPi)) * every(2 * kPi);
}

// From -pi / 2 to pi / 2.
HWY_INLINE Floats sine(Floats angle) {
  Floats sum = every(1);
  for (const float divisor : {110.0F, 72.0F, 42.0F, 20.0F, 6.0F}) {
    sum = every(1) - sum * (angle * angle * every(1 / divisor));
  }
  return sum * angle;
}

void angles_kernel(scenes::Turners& turners, float limit) {
  for (size_t i = 0; i < turners.heading.size(); i += hn::Lanes(kFloats)) {
    const Floats bearing =
        arc_tangent(hn::LoadU(kFloats, &turners.to_y[i]), hn::LoadU(kFloats, &turners.to_x[i]));
    Floats heading = hn::LoadU(kFloats, &turners.heading[i]);
    heading = wrapped(heading + hn::Clamp(wrapped(bearing - heading), every(-limit), every(limit)));
    const Floats size = hn::Abs(heading);
    hn::StoreU(heading, kFloats, &turners.heading[i]);
    hn::StoreU(sine(every(kPi / 2) - size), kFloats, &turners.facing_x[i]);
    hn::StoreU(hn::CopySign(sine(hn::Min(size, every(kPi) - size)), heading), kFloats,
               &turners.facing_y[i]);
  }
}

void products_kernel(scenes::Turners& turners, float limit) {
  const Vec2 turn = direction_of(limit);
  for (size_t i = 0; i < turners.heading.size(); i += hn::Lanes(kFloats)) {
    const Floats x = hn::LoadU(kFloats, &turners.to_x[i]);
    const Floats y = hn::LoadU(kFloats, &turners.to_y[i]);
    const Floats per_gap = every(1) / hn::Sqrt(x * x + y * y);
    Floats facing_x = hn::LoadU(kFloats, &turners.facing_x[i]);
    Floats facing_y = hn::LoadU(kFloats, &turners.facing_y[i]);
    turn_toward(x * per_gap, y * per_gap, every(turn.x), every(turn.y), facing_x, facing_y);
    hn::StoreU(facing_x, kFloats, &turners.facing_x[i]);
    hn::StoreU(facing_y, kFloats, &turners.facing_y[i]);
  }
}

}  // namespace throng::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng {

HWY_EXPORT(angles_kernel);
HWY_EXPORT(products_kernel);

scenes::Turners scenes::random_turners(size_t count, uint64_t seed) {
  Random random(seed);
  Turners turners;
  for (size_t i = 0; i < count; ++i) {
    const Vec2 way = random.direction();
    const Vec2 to = way * random.between(0.1F, 100);
    turners.to_x.push_back(to.x);
    turners.to_y.push_back(to.y);
    turners.heading.push_back(random.between(-kPi, kPi));
    turners.facing_x.push_back(direction_of(turners.heading.back()).x);
    turners.facing_y.push_back(direction_of(turners.heading.back()).y);
  }
  return turners;
}

void scenes::turn_by_libm_angles(Turners& turners, float limit) {
  const auto wrap = [](float angle) {
    return std::abs(angle) > kPi ? angle - std::copysign(2 * kPi, angle) : angle;
  };
  for (size_t i = 0; i < turners.heading.size(); ++i) {
    float& heading = turners.heading[i];
    const float bearing = std::atan2(turners.to_y[i], turners.to_x[i]);
    heading = wrap(heading + std::clamp(wrap(bearing - heading), -limit, limit));
    turners.facing_x[i] = std::cos(heading);
    turners.facing_y[i] = std::sin(heading);
  }
}

void scenes::turn_by_vector_angles(Turners& turners, float limit) {
  HWY_DYNAMIC_DISPATCH(angles_kernel)(turners, limit);
}

void scenes::turn_by_products(Turners& turners, float limit) {
  HWY_DYNAMIC_DISPATCH(products_kernel)(turners, limit);
}

}  // namespace throng
#endif
