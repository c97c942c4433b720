// Comes to within a distance of its target, holds there, and backs off when approached.
#include "ai/thinker.h"

namespace throng {
namespace {

enum Key : uint8_t { kDistance };
constexpr std::array<BehaviourKey, 1> kKeys = {{{"distance", 6, 0.1F, 1000}}};

// Shares of the distance. It backs off below the first, and goes on until the second, so that it
// does not dither on one line.
constexpr float kTooNear = 0.65F;
constexpr float kFarEnough = 0.85F;

void keep_distance(Thinker& self, const BehaviourValues& values) {
  enum Step : uint8_t { kHolding, kBackingOff };
  const float gap = self.gap_to(self.target());
  const float least = values[kDistance] * (self.mind.step == kBackingOff ? kFarEnough : kTooNear);
  self.mind.step = gap < least ? kBackingOff : kHolding;
  if (gap > values[kDistance]) {
    self.chase();
    self.wake_on_closing(gap - values[kDistance] * kFarEnough);
  } else if (gap < least) {
    self.run_from(self.target().position);
    self.wake_on_closing(least - gap);
  } else {
    self.horde.face(self.i, self.target().position);
  }
}

}  // namespace

extern const Behaviour kKeepDistance = {
    .name = "keep_distance",
    .role = Behaviour::kFollow,
    .keys = kKeys,
    .act = keep_distance,
    .range = [](const BehaviourValues& values) { return values[kDistance]; }};

}  // namespace throng
