#pragma once

#include <csignal>
#include <optional>

namespace throng {

// Holds SIGINT and SIGTERM back until they are asked for. Threads inherit that, so make this before
// any is started.
class StopSignals {
 public:
  StopSignals();

  int wait() const;
  std::optional<int> wait_for(double seconds) const;

 private:
  sigset_t signals_{};
};

}  // namespace throng
