#include "ai/steering.h"

#include "physics/tune.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ai/steering.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ai/turn-inl.h"

HWY_BEFORE_NAMESPACE();
namespace throng::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> kFloats;
constexpr hn::CappedTag<int32_t, 16> kInts;
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats clamped(Floats value, Floats low, Floats high) {
  return hn::IfThenElse(value > low, hn::Min(value, high), low);
}

bool steering_kernel(Horde& horde, const Gaits& gaits, const AimPoints& aims, size_t begin, size_t end) {
  const float t = gaits.ticks_at_30;
  const float KEEP = TUNE(KEEP, 0.95), CREEP = TUNE(CREEP, 0.003), PRESS = TUNE(PRESS, 0.42), GAIN = TUNE(GAIN, 3.9),
    MEM = t / TUNE(MEM, 26), FREE = TUNE(FREE, 0.0), FREEX = TUNE(FREEX, 1.0), CARRY = TUNE(CARRY, 0.9), SIDEMAX = TUNE(SIDEMAX, 0.7), BIAS = TUNE(BIAS, 0), CARRY0 = TUNE(CARRY0, 0);
  auto restless = hn::FirstN(kFloats, 0);
  for (size_t i = begin; i < end; i += hn::Lanes(kFloats)) {
    const auto load = [&](const std::vector<float>& column) HWY_ATTR { return hn::LoadU(kFloats, column.data() + i); };
    const auto store = [&](Floats value, std::vector<float>& column) HWY_ATTR { hn::StoreU(value, kFloats, column.data() + i); };
    const Ints kind = hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<uint8_t, decltype(kInts)>(), &horde.kind[i]));
    const bool one_kind = hn::AllTrue(kInts, kind == hn::Set(kInts, horde.kind[i]));
    const auto of_kind = [&](const std::array<float, kMaxKinds>& column) HWY_ATTR {
      return one_kind ? all(column[horde.kind[i]]) : hn::GatherIndex(kFloats, column.data(), kind);
    };
    const Floats x = load(horde.x), y = load(horde.y);
    Floats fx = load(horde.facing_x), fy = load(horde.facing_y);
    const Floats stride = of_kind(gaits.stride) * load(horde.pace);
    const Floats stop = load(horde.stop_short);

    const Floats cx = x - load(horde.wanted_x), cy = y - load(horde.wanted_y);
    const Floats per_stride = all(1) / (stride + all(1e-9F));
    const auto touched = hn::Abs(cx) + hn::Abs(cy) > all(0);
    const Floats progress = clamped(load(horde.throttle) + (cx * fx + cy * fy) * per_stride, all(0), all(1));
    const Floats slid = load(horde.sidestep) + (cy * fx - cx * fy) * per_stride;

    const Ints slot = hn::LoadU(kInts, &horde.aim_slot[i]);
    const auto moving_aim = hn::RebindMask(kFloats, slot > hn::Zero(kInts));
    const Floats dx = hn::IfThenElse(moving_aim, hn::GatherIndex(kFloats, aims.x.data(), slot), load(horde.aim_x)) - x;
    const Floats dy = hn::IfThenElse(moving_aim, hn::GatherIndex(kFloats, aims.y.data(), slot), load(horde.aim_y)) - y;
    const Floats gap = hn::Sqrt(dx * dx + dy * dy);
    const Floats per_gap = all(1) / (gap + all(1e-9F));
    const auto turns = hn::And(gap > all(0.01F), stop < all(Horde::kHold));
    const Floats wx = hn::IfThenElse(turns, dx * per_gap, fx), wy = hn::IfThenElse(turns, dy * per_gap, fy);
    const Floats old_fx = fx, old_fy = fy;
    turn_toward(wx, wy, of_kind(gaits.turn_cosine), of_kind(gaits.turn_sine), fx, fy);

    const Floats along = fx * wx + fy * wy;
    const Floats across = hn::Abs(fx * wy - fy * wx);
    const Floats circling = all(0.4F) * of_kind(gaits.turn_angle) * gap / (across + all(1e-6F));
    const Floats room = gap - hn::Max(stop, all(-0.05F));
    const Floats limit = hn::IfThenElseZero(turns, clamped(hn::Min(stride * along, circling), all(0), hn::Max(room, all(0))));
    const Floats ease = limit * per_stride;

    const Floats mean = load(horde.flow) + (progress * ease - load(horde.flow)) * all(MEM);
    const Floats flow = hn::Min(mean * all(GAIN), all(1));
    const Floats throttle = hn::Min(hn::IfThenElse(touched, progress * all(KEEP), progress * all(1 + FREEX) + all(FREE)) + all(CREEP) + flow * all(PRESS), all(1));
    const Floats sidestep = hn::IfThenElseZero(touched, clamped(slid * (flow * all(CARRY - CARRY0) + all(CARRY0)) + all(BIAS) * (throttle - progress), all(-SIDEMAX), all(SIDEMAX))) * ease;
    const Floats forward = throttle * limit, sideways = sidestep * stride;
    const Floats sx = fx * forward - fy * sideways, sy = fy * forward + fx * sideways;

    store(x + sx, horde.wanted_x);
    store(y + sy, horde.wanted_y);
    store(gap + load(horde.way_beyond), horde.way_left);
    store(fx, horde.facing_x);
    store(fy, horde.facing_y);
    store(hn::IfThenElseZero(mean > all(1e-6F), mean), horde.flow);
    store(throttle, horde.throttle);
    store(hn::IfThenElseZero(hn::Abs(sidestep) > all(1e-6F), sidestep), horde.sidestep);
    const auto at_waypoint = hn::And(stop < all(0), gap < all(TUNE(NEAR, 0.35F)) + forward * all(2));
    const Ints wait = hn::LoadU(kInts, &horde.route_wait[i]) - hn::Set(kInts, 1);
    hn::StoreU(hn::IfThenZeroElse(hn::RebindMask(kInts, at_waypoint), wait), kInts, &horde.route_wait[i]);

    const Floats net = hn::Abs(sx + cx) + hn::Abs(sy + cy);
    const Floats turned = hn::Abs(fx - old_fx) + hn::Abs(fy - old_fy);
    const auto stirs = hn::Or(net > stride * all(0.02F), turned > of_kind(gaits.turn_angle) * all(0.02F));
    restless = hn::Or(restless, hn::And(stirs, hn::FirstN(kFloats, std::min(end - i, hn::Lanes(kFloats)))));
  }
  return !hn::AllFalse(kFloats, restless);
}

}  // namespace throng::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng {

HWY_EXPORT(steering_kernel);

Gaits::Gaits(std::span<const EnemyKind> kinds, uint32_t tick_rate)
    : ticks_at_30(30 / static_cast<float>(tick_rate)) {
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    stride[kind] = kinds[kind].speed / static_cast<float>(tick_rate);
    turn_angle[kind] = std::min(kinds[kind].turn_rate / static_cast<float>(tick_rate), kPi - 1e-3F);
    const Vec2 turn = direction_of(turn_angle[kind]);
    turn_cosine[kind] = turn.x;
    turn_sine[kind] = turn.y;
  }
}

bool steer(Horde& horde, const Gaits& gaits, const AimPoints& aims, size_t begin, size_t end) {
  return HWY_DYNAMIC_DISPATCH(steering_kernel)(horde, gaits, aims, begin, end);
}

}  // namespace throng
#endif
