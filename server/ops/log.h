#pragma once

#include <memory>
#include <string>
#include <thread>

namespace throng {

struct LogOptions {
  std::string level = "info";   // One of spdlog's names.
  std::string format = "text";  // Or "json".
  int descriptor = 2;
};

// While it lives, spdlog's default logger writes through it. Logging never waits for the output.
// Each message makes one line, whatever text it holds. Lines that come too fast are dropped, and
// a later line says how many. Make it before any thread that logs, and destroy it after.
class Log {
 public:
  explicit Log(const LogOptions& options);
  ~Log();  // Writes what is queued, but gives up on an output that is blocked.

 private:
  class Sink;
  std::shared_ptr<Sink> sink_;
  std::thread writer_;
};

}  // namespace throng
