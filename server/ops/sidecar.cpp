#include "ops/sidecar.h"

#include <http_parser.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/write.hpp>
#include <chrono>

namespace throng {
namespace {

using asio::ip::tcp;
using LineReader = std::function<void(std::string_view)>;

// Short enough that a hung request does not hold back the next health report.
constexpr std::chrono::seconds kRequestTime{1};
// A whole Kubernetes object is at most 1.5 MiB.
constexpr size_t kMaxBodyBytes = size_t{4} << 20;

class Call {
 public:
  // With `on_line` there is no time limit, and the reply's body keeps only an unfinished line.
  Call(std::string request, const LineReader* on_line)
      : request_(std::move(request)), on_line_(on_line) {
    http_parser_init(&parser_, HTTP_RESPONSE);
    parser_.data = this;
  }

  Sidecar::Reply run(uint16_t port, const std::stop_token& stop) {
    socket_.async_connect({asio::ip::address_v4::loopback(), port}, [this](asio::error_code error) {
      if (error) return fail(error.message());
      asio::async_write(socket_, asio::buffer(request_), [this](asio::error_code failure, size_t) {
        if (failure) return fail(failure.message());
        read();
      });
    });
    const std::stop_callback stopper(stop, [this] { io_.stop(); });
    if (on_line_) {
      io_.run();
    } else {
      io_.run_for(kRequestTime);
    }
    return reply_;
  }

 private:
  void fail(const std::string& why) { reply_ = {0, why}; }

  void read() {
    socket_.async_read_some(asio::buffer(input_), [this](asio::error_code error, size_t size) {
      parse(size);  // With nothing, it ends a body that has no stated length.
      if (reply_.status != 0) return;
      if (error) return fail(error.message());
      if (parser_.http_errno != HPE_OK) return fail("the reply is not HTTP");
      if (on_line_) pass_on_lines();
      if (body_.size() > kMaxBodyBytes) return fail("the reply is too large");
      read();
    });
  }

  void parse(size_t size) {
    http_parser_settings settings{};
    settings.on_body = [](http_parser* parser, const char* text, size_t count) {
      static_cast<Call*>(parser->data)->body_.append(text, count);
      return 0;
    };
    settings.on_message_complete = [](http_parser* parser) {
      auto& self = *static_cast<Call*>(parser->data);
      if (self.on_line_) self.pass_on_lines();
      self.reply_ = {static_cast<int>(parser->status_code), std::move(self.body_)};
      return 0;
    };
    http_parser_execute(&parser_, &settings, input_.data(), size);
  }

  void pass_on_lines() {
    for (size_t end = 0; (end = body_.find('\n')) != std::string::npos; body_.erase(0, end + 1)) {
      (*on_line_)(std::string_view(body_).substr(0, end));
    }
  }

  const std::string request_;
  const LineReader* on_line_;
  asio::io_context io_{1};
  tcp::socket socket_{io_};
  std::array<char, 4096> input_{};
  http_parser parser_{};
  std::string body_;
  Sidecar::Reply reply_{0, "no reply in time"};
};

Sidecar::Reply call(uint16_t port, const std::stop_token& stop, std::string_view method,
                    std::string_view path, std::string_view json, const LineReader* on_line) {
  std::string request = std::string(method) + " " + std::string(path) +
                        " HTTP/1.1\r\nHost: localhost:" + std::to_string(port) +
                        "\r\nConnection: close\r\nContent-Type: application/json\r\n" +
                        "Content-Length: " + std::to_string(json.size()) + "\r\n\r\n" +
                        std::string(json);
  try {
    return Call(std::move(request), on_line).run(port, stop);
  } catch (const asio::system_error& error) {  // Out of descriptors.
    return {0, error.what()};
  }
}

}  // namespace

Sidecar::Reply Sidecar::request(std::string_view method, std::string_view path,
                                std::string_view json) const {
  return call(port_, stop_, method, path, json, nullptr);
}

void Sidecar::watch(std::string_view path, const LineReader& on_line) const {
  call(port_, stop_, "GET", path, {}, &on_line);
}

}  // namespace throng
