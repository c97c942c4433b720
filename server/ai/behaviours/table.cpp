#include "ai/behaviour.h"

namespace throng {

extern const Behaviour kWander, kPatrol, kIntercept, kKeepDistance, kCharge;

std::span<const Behaviour* const> all_behaviours() {
  static constexpr std::array kTable = {
      &kStand, &kWander, &kPatrol, &kDirect, &kIntercept, &kKeepDistance, &kCharge,
  };
  return kTable;
}

}  // namespace throng
