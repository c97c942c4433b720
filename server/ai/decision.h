#pragma once

#include "ai/thinker.h"

namespace throng {

// Gives an enemy that has just woken and looked its state, its orders and its next time to wake.
void decide_for(Thinker& self);

}  // namespace throng
