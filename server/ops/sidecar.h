#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace throng {

// Makes HTTP requests to a port on loopback. Each blocks until it ends or `stop` is requested.
class Sidecar {
 public:
  struct Reply {
    int status = 0;    // 0 if none came.
    std::string body;  // Or why none came.

    bool ok() const { return status >= 200 && status < 300; }
  };

  Sidecar(uint16_t port, std::stop_token stop) : port_(port), stop_(std::move(stop)) {}

  // Gives up after a second.
  Reply request(std::string_view method, std::string_view path, std::string_view json = {}) const;

  // Passes on each line of an endless response.
  void watch(std::string_view path, const std::function<void(std::string_view)>& on_line) const;

 private:
  uint16_t port_;
  std::stop_token stop_;
};

}  // namespace throng
