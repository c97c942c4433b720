#pragma once

#include <string>

#include "net/game_port.h"
#include "rooms/status.h"

namespace throng {

// In Prometheus's text format.
std::string format_metrics(const Status& status, const Traffic& traffic);

}  // namespace throng
