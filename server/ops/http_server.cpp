#include "ops/http_server.h"

#include <array>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <chrono>
#include <deque>
#include <thread>
#include <tuple>
#include <utility>

#include "net/listen.h"

namespace throng {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

// Past this the oldest is closed, so that idle connections cannot keep a health probe out.
constexpr size_t kMostConnections = 128;
constexpr auto kTimeToAsk = 5s;
constexpr auto kTimeToRead = 60s;  // The page, on a poor link.
constexpr auto kTimeToClose = 1s;
constexpr auto kAcceptRetry = 100ms;

class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, const HttpServer::Route& route)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), route_(route) {}

  void start() {
    close_after(kTimeToAsk);
    read();
  }

  void close() {
    asio::error_code ignored;
    std::ignore = socket_.close(ignored);
    deadline_.cancel();
  }

 private:
  void close_after(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([self = shared_from_this()](asio::error_code cancelled) {
      if (!cancelled) self->close();
    });
  }

  // After the answer it reads on until the client closes, since unread input would cause a reset.
  void read() {
    socket_.async_read_some(asio::buffer(input_), [this, self = shared_from_this()](
                                                      asio::error_code error, size_t size) {
      if (error) return close();
      if (!head_.empty()) return read();
      std::string_view input(input_.data(), size);
      const HttpRequestReader::Status status = reader_.read(input);
      if (status == HttpRequestReader::Status::kIncomplete) return read();
      write(status == HttpRequestReader::Status::kComplete ? answer() : unreadable_request(status));
    });
  }

  HttpResponse answer() const {
    const HttpRequest& request = reader_.request();
    if (request.method != "GET" && request.method != "HEAD") {
      return {.status = 405, .body = "use GET\n", .more_headers = "Allow: GET, HEAD\r\n"};
    }
    return route_(std::string_view(request.target).substr(0, request.target.find('?')));
  }

  void write(HttpResponse response) {
    head_ = response.head();
    if (reader_.request().method != "HEAD") body_ = std::move(response.body);
    close_after(kTimeToRead);
    asio::async_write(socket_, std::array{asio::buffer(head_), asio::buffer(body_)},
                      [this, self = shared_from_this()](asio::error_code error, size_t) {
                        if (error) return close();
                        std::ignore = socket_.shutdown(tcp::socket::shutdown_send, error);
                        close_after(kTimeToClose);
                        read();
                      });
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  const HttpServer::Route& route_;
  HttpRequestReader reader_;
  std::array<char, 4096> input_{};
  std::string head_;
  std::string body_;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(const std::string& bind, uint16_t port, Route route)
      : route_(std::move(route)),
        acceptor_(listen_on(io_, bind, port)),
        port_(acceptor_.local_endpoint().port()) {
    accept();
    thread_ = std::thread([this] { io_.run(); });
  }

  ~Listener() {
    io_.stop();
    thread_.join();
  }

  uint16_t port() const { return port_; }

 private:
  void accept() {
    acceptor_.async_accept([this](asio::error_code error, tcp::socket socket) {
      if (error) {
        retry_timer_.expires_after(kAcceptRetry);
        retry_timer_.async_wait([this](asio::error_code) { accept(); });
        return;
      }
      make_room();
      const auto exchange = std::make_shared<Exchange>(std::move(socket), route_);
      exchanges_.push_back(exchange);
      exchange->start();
      accept();
    });
  }

  void make_room() {
    std::erase_if(exchanges_, [](const auto& exchange) { return exchange.expired(); });
    if (exchanges_.size() < kMostConnections) return;
    exchanges_.front().lock()->close();
    exchanges_.pop_front();
  }

  const Route route_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  const uint16_t port_;
  asio::steady_timer retry_timer_{io_};
  std::deque<std::weak_ptr<Exchange>> exchanges_;  // Oldest first.
  std::thread thread_;
};

HttpServer::HttpServer(const std::string& bind, uint16_t port, Route route)
    : listener_(std::make_unique<Listener>(bind, port, std::move(route))) {}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return listener_->port(); }

}  // namespace throng
