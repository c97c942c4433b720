#include "rooms/clock.h"

#include <algorithm>
#include <cmath>

namespace throng {

void TickClock::start(double now) {
  next_ = static_cast<int64_t>(std::floor(now * rate_ - phase_)) + 1;
}

uint64_t TickClock::take(double now) {
  const auto behind = static_cast<int64_t>((now - due()) * rate_);
  const auto kept = static_cast<int64_t>(kMaxBacklogSeconds * rate_);
  const int64_t dropped = std::max<int64_t>(behind - kept, 0);
  next_ += dropped + 1;
  return dropped + (behind > dropped ? 1 : 0);
}

}  // namespace throng
