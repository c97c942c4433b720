// Stands still, facing the way that it was spawned.
#include "ai/thinker.h"

namespace throng {
namespace {

// So far that being jostled does not change the bearing.
constexpr float kHorizon = 1000;

void stand(Thinker& self, const BehaviourValues& /*values*/) {
  const bool was_hunting = self.horde.drive[self.i] == Drive::kFollowNearest;
  if (!self.enter(EnemyState::kIdle) && !was_hunting) return;
  const Vec2 facing = direction_of(static_cast<float>(self.mind.home_heading) * (kPi / 127));
  self.horde.face(self.i, self.position + facing * kHorizon);
}

}  // namespace

const Behaviour kStand = {.name = "stand", .role = Behaviour::kIdle, .act = stand};

}  // namespace throng
