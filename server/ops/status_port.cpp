#include "ops/status_port.h"

#include <stdexcept>
#include <utility>

#include "ops/metrics.h"
#include "ops/page.h"

namespace throng {
namespace {

std::filesystem::path choose_page_folder(const std::filesystem::path& given) {
  std::error_code ignored;
  if (given.empty()) {
    return default_page_folder(std::filesystem::read_symlink("/proc/self/exe", ignored));
  }
  if (!std::filesystem::is_regular_file(given / "index.html", ignored)) {
    throw std::runtime_error(given.string() + ": --page needs a folder with an index.html");
  }
  return given;
}

}  // namespace

StatusPort::StatusPort(const StatusPortOptions& options, const GamePort& game_port,
                       std::function<Status()> status)
    : bind_(options.bind),
      game_port_(game_port),
      status_(std::move(status)),
      page_folder_(choose_page_folder(options.page_folder)),
      server_(options.bind, options.port, [this](std::string_view path) { return answer(path); }) {}

std::string StatusPort::url() const {
  const bool is_ipv6 = bind_.find(':') != std::string::npos;
  return "http://" + (is_ipv6 ? "[" + bind_ + "]" : bind_) + ":" + std::to_string(port()) + "/";
}

HttpResponse StatusPort::answer(std::string_view path) const {
  if (path == "/healthz") {
    return status_().stalled ? HttpResponse{503, "a room's tick has stalled\n"}
                             : HttpResponse{200, "ok\n"};
  }
  if (path == "/metrics") {
    return {200, format_metrics(status_(), game_port_.traffic()),
            "text/plain; version=0.0.4; charset=utf-8"};
  }
  if (path == "/config.json") {
    return {200,
            R"({"port":)" + std::to_string(game_port_.port()) + R"(,"tls":)" +
                (game_port_.speaks_tls() ? "true" : "false") + "}",
            "application/json"};
  }
  return page_file(page_folder_, path);
}

}  // namespace throng
