#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "net/game_port.h"
#include "ops/http_server.h"
#include "rooms/status.h"

namespace throng {

struct StatusPortOptions {
  std::string bind = "127.0.0.1";
  uint16_t port = 7778;     // 0 takes any free port.
  std::string page_folder;  // Empty looks beside the program.
};

// Serves /healthz, /metrics and the browser client.
class StatusPort {
 public:
  // Both arguments that it reads from must outlive it. Throws std::runtime_error, with one line for
  // the user, if it cannot listen or the page's folder is wrong.
  StatusPort(const StatusPortOptions& options, const GamePort& game_port,
             std::function<Status()> status);

  uint16_t port() const { return server_.port(); }
  std::string url() const;

 private:
  HttpResponse answer(std::string_view path) const;

  const std::string bind_;
  const GamePort& game_port_;
  const std::function<Status()> status_;
  const std::filesystem::path page_folder_;
  HttpServer server_;  // Last, since its thread reads the rest.
};

}  // namespace throng
