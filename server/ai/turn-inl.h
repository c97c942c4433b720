// Highway includes this once for each instruction set, hence the toggle in place of #pragma once.
#if defined(THRONG_AI_TURN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_AI_TURN_INL_H
#undef THRONG_AI_TURN_INL_H
#else
#define THRONG_AI_TURN_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace throng::HWY_NAMESPACE {

// Turns the unit vector (facing_x, facing_y) toward the unit vector (way_x, way_y), the shorter way
// round, by no more than the angle whose cosine and sine are given. The dot product says whether
// the way is within that angle, and the cross product says on which side it lies.
template <class Floats>
HWY_INLINE void turn_toward(Floats way_x, Floats way_y, Floats cosine, Floats sine,
                            Floats& facing_x, Floats& facing_y) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::DFromV<Floats> floats;
  const Floats along = facing_x * way_x + facing_y * way_y;
  const Floats across = facing_x * way_y - facing_y * way_x;
  const Floats signed_sine = hn::IfThenElse(across < hn::Zero(floats), hn::Neg(sine), sine);
  const Floats x = facing_x * cosine - facing_y * signed_sine;
  const Floats y = facing_y * cosine + facing_x * signed_sine;
  // One Newton step keeps the length at 1, however many turns add up.
  const Floats unit = hn::Set(floats, 1.5F) - hn::Set(floats, 0.5F) * (x * x + y * y);
  // The sine of the angle left to turn. Unlike a cosine, it is exact for a small one.
  const auto arrives = hn::Abs(across) * cosine <= along * sine;
  facing_x = hn::IfThenElse(arrives, way_x, x * unit);
  facing_y = hn::IfThenElse(arrives, way_y, y * unit);
}

}  // namespace throng::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
