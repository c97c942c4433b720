#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "rooms/status.h"

namespace throng {

// From AGONES_SDK_HTTP_PORT, if it is set. Throws std::runtime_error if it is not a port.
std::optional<uint16_t> agones_sidecar_port();

// Tells Agones's sidecar, from threads of its own, that the server is ready and healthy, how many
// rooms and players it has, and when its match is over. Make it once the game port listens.
class Agones {
 public:
  // Every other wait is a multiple of `health_period`.
  Agones(uint16_t sidecar_port, std::function<Status()> status,
         std::chrono::milliseconds health_period = std::chrono::seconds(2));
  ~Agones();

 private:
  class Reporter;
  std::unique_ptr<Reporter> reporter_;
};

}  // namespace throng
