#include "world/headings.h"

#include "geometry/angle.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/headings.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace throng::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void headings_kernel(const float* xs, const float* ys, size_t count, float* out) {
  const hn::CappedTag<float, 16> floats;
  const auto zero = hn::Zero(floats);
  const auto eighth_turn = hn::Set(floats, kPi / 4);
  const auto quarter_turn = hn::Set(floats, kPi / 2);
  for (size_t i = 0; i < count; i += hn::Lanes(floats)) {
    const auto x = hn::LoadU(floats, xs + i);
    const auto y = hn::LoadU(floats, ys + i);
    const auto across = hn::Abs(x);
    const auto down = hn::Abs(y);
    const auto t = hn::Min(across, down) / hn::Max(hn::Max(across, down), hn::Set(floats, 1e-30F));
    auto sum = zero;
    for (const float term : kArcTangentTerms) sum = sum * (t * t) + hn::Set(floats, term);
    const auto eighth = eighth_turn + hn::CopySign(eighth_turn - sum * t, down - across);
    const auto half = quarter_turn - hn::CopySign(quarter_turn - eighth, x + zero);
    hn::StoreU(hn::IfThenElseZero(across + down > zero, hn::CopySign(half, y)), floats, out + i);
  }
}

}  // namespace throng::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng {

HWY_EXPORT(headings_kernel);

void headings_of(const float* x, const float* y, size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(headings_kernel)(x, y, count, out);
}

}  // namespace throng
#endif
