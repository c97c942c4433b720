// Takes the shortest way to its target.
#include "ai/thinker.h"

namespace throng {
namespace {

void direct(Thinker& self, const BehaviourValues& /*values*/) { self.chase(); }

}  // namespace

const Behaviour kDirect = {.name = "direct", .role = Behaviour::kFollow, .act = direct};

}  // namespace throng
