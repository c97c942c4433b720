#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "net/http.h"

namespace throng {

// Answers one GET or HEAD a connection, on a thread of its own. Slow or silent clients delay no
// others.
class HttpServer {
 public:
  using Route = std::function<HttpResponse(std::string_view path)>;

  // Listens at once. Throws std::runtime_error, with one line for the user, if it cannot.
  HttpServer(const std::string& bind, uint16_t port, Route route);
  ~HttpServer();

  uint16_t port() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace throng
