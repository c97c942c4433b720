// Strolls from one point near its home to another, and pauses at each.
#include "ai/thinker.h"

namespace throng {
namespace {

enum Key : uint8_t { kRadius, kPause };
constexpr std::array<BehaviourKey, 2> kKeys = {{
    {"wander_radius", 6, 0.1F, 1000},
    {"wander_pause", 2, 0, 3600},
}};

constexpr float kSlack = 0.3F;

void wander(Thinker& self, const BehaviourValues& values) {
  enum Step : uint8_t { kPausing, kWalking };
  const bool begins = self.enter(EnemyState::kWander);
  if (self.mind.step == kWalking) {
    if (!self.is_walk_over(kSlack)) return;
    self.horde.stand(self.i);
    self.start_timer(values[kPause] * self.random.between(0.5F, 1.5F));
    self.mind.step = kPausing;
  } else if (begins || self.is_time_up()) {
    self.walk_to(self.random_point_near(self.mind.home, values[kRadius]));
    self.mind.step = kWalking;
  }
}

}  // namespace

extern const Behaviour kWander = {
    .name = "wander", .role = Behaviour::kIdle, .keys = kKeys, .act = wander};

}  // namespace throng
