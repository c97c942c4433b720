#include "net/game_port.h"

#include <pthread.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <algorithm>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <chrono>
#include <mutex>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "net/listen.h"
#include "net/occupancy.h"
#include "net/socket.h"
#include "throng/v1/throng.pb.h"

namespace throng {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

// One timer checks every connection's timeouts, so that no message has to set one.
constexpr auto kSweepPeriod = 200ms;
// A sweep this late means that the server stalled, and clients' messages are still unread.
constexpr double kStallSeconds = 1;
constexpr auto kAcceptRetry = 100ms;
constexpr double kLongestStopSeconds = 1.5;

// Waking costs more than a message does. With this many clients, the thread rests between rounds
// and serves many at each waking.
constexpr size_t kBusyConnections = 64;
constexpr auto kRest = 1ms;

// Clients being told that there is no room. Any more are closed without a word.
constexpr size_t kMostTurnedAway = 256;
// For the status port, the logs and the sidecar.
constexpr size_t kOtherDescriptors = 256;

void raise_descriptor_limit(size_t connections) {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  const rlim_t wanted = connections + kMostTurnedAway + kOtherDescriptors;
  if (limit.rlim_cur >= wanted) return;
  limit.rlim_cur = std::min(wanted, limit.rlim_max);
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur < wanted) {
    spdlog::warn("the system allows {} open files, too few for {} connections; raise ulimit -Hn",
                 limit.rlim_cur, connections);
  }
}

Address bytes_of(const asio::ip::address& address) {
  return (address.is_v4() ? asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4())
                          : address.to_v6())
      .to_bytes();
}

std::string describe(const tcp::endpoint& peer) {
  const std::string address = peer.address().to_string();
  return (peer.address().is_v6() ? "[" + address + "]" : address) + ":" +
         std::to_string(peer.port());
}

std::string label_of(v1::GoodbyeReason reason) {
  if (reason == v1::GOODBYE_REASON_UNSPECIFIED) return "hung_up";
  return ascii_lower_case(v1::GoodbyeReason_Name(reason)).substr(sizeof "GOODBYE_REASON_" - 1);
}

}  // namespace

class GamePort::Listener {
 public:
  Listener(const GamePortOptions& options, LinkAcceptor acceptor)
      : service_(options, std::move(acceptor)),
        acceptor_(listen_on(io_, options.bind, options.port)),
        endpoint_(acceptor_.local_endpoint()),
        occupancy_(options.limits) {
    raise_descriptor_limit(options.limits.connections);
    for (int reason = 0; reason <= v1::GoodbyeReason_MAX; ++reason) {
      traffic_.disconnects[label_of(static_cast<v1::GoodbyeReason>(reason))] = 0;
    }
    accept();
    sweep();
    thread_ = std::thread([this] { run(); });
  }

  const tcp::endpoint& endpoint() const { return endpoint_; }
  bool speaks_tls() const { return service_.tls.has_value(); }

  Traffic traffic() {
    const std::lock_guard lock(traffic_mutex_);
    Traffic traffic = traffic_;
    traffic.bytes_received = counters_.bytes_received;
    traffic.bytes_sent = counters_.bytes_sent;
    traffic.messages_received = counters_.messages_received;
    return traffic;
  }

  void set_page_port(uint16_t port) {
    asio::post(io_, [this, port] { service_.options.page_port = port; });
  }

  void stop() {
    if (!thread_.joinable()) return;
    asio::post(io_, [this] { begin_stopping(); });
    thread_.join();
  }

 private:
  void run() {
    pthread_setname_np(pthread_self(), "sockets");
    while (io_.run_one() > 0) {
      io_.poll();
      if (sockets_.size() >= kBusyConnections) std::this_thread::sleep_for(kRest);
    }
  }

  void accept() {
    acceptor_.async_accept(peer_, [this](asio::error_code error, tcp::socket socket) {
      if (stop_by_) return;
      if (error) return retry_accepting(error);
      accept_is_failing_ = false;
      admit(std::move(socket));
      accept();
    });
  }

  // Out of descriptors, the client stays in the backlog and accepting fails again at once.
  void retry_accepting(asio::error_code error) {
    if (!std::exchange(accept_is_failing_, true)) {
      spdlog::warn("cannot accept connections for now: {}", error.message());
    }
    {
      const std::lock_guard lock(traffic_mutex_);
      ++traffic_.accept_errors;
    }
    retry_timer_.expires_after(kAcceptRetry);
    retry_timer_.async_wait([this](asio::error_code) {
      if (!stop_by_) accept();
    });
  }

  void admit(tcp::socket accepted) {
    const Address address = bytes_of(peer_.address());
    const std::optional<std::string> refusal = occupancy_.enter(address);
    if (refusal && sockets_.size() - occupancy_.count() >= kMostTurnedAway) {
      return count_disconnect(v1::GOODBYE_REASON_FULL);
    }
    const uint64_t id = ++last_id_;
    Socket::Hooks hooks{
        .wake = [this, id] { wake(id); },
        .on_closing = [this](const Connection& connection) { report_closing(connection); },
        .on_closed =
            [this, id, address, counted = !refusal] {
              if (counted) occupancy_.leave(address);
              sockets_.erase(id);
              count_connections();
              if (stop_by_ && sockets_.empty()) sweep_timer_.cancel();
            }};
    const auto socket = std::make_shared<Socket>(std::move(accepted), describe(peer_), service_,
                                                 counters_, std::move(hooks));
    sockets_.emplace(id, socket);
    count_connections();
    if (refusal) socket->connection().turn_away(v1::GOODBYE_REASON_FULL, *refusal);
    socket->pump();
  }

  // From any thread. A whole tick's messages share one posting.
  void wake(uint64_t id) {
    const std::lock_guard lock(woken_mutex_);
    woken_.push_back(id);
    if (woken_.size() == 1) asio::post(io_, [this] { pump_woken(); });
  }

  void pump_woken() {
    {
      const std::lock_guard lock(woken_mutex_);
      pumping_.swap(woken_);
    }
    for (const uint64_t id : pumping_) {
      if (const auto found = sockets_.find(id); found != sockets_.end()) found->second->pump();
    }
    pumping_.clear();
  }

  // The visit may close the socket that it is given, but no other.
  template <class Visit>
  void for_each_socket(const Visit& visit) {
    for (auto next = sockets_.begin(); next != sockets_.end();) visit(*(next++)->second);
  }

  void sweep() {
    const double now = monotonic_seconds();
    if (stop_by_ && now > *stop_by_) {
      for_each_socket([](Socket& socket) { socket.close(); });
    } else if (!skipped_sweep_ && now - swept_at_ > kStallSeconds) {
      skipped_sweep_ = true;
    } else {
      skipped_sweep_ = false;
      for_each_socket([now](Socket& socket) { socket.check_timeouts(now); });
    }
    swept_at_ = now;
    if (stop_by_ && sockets_.empty()) return;
    sweep_timer_.expires_after(kSweepPeriod);
    sweep_timer_.async_wait([this](asio::error_code) { sweep(); });
  }

  void begin_stopping() {
    stop_by_ = monotonic_seconds() + kLongestStopSeconds;
    asio::error_code ignored;
    std::ignore = acceptor_.close(ignored);
    sweep_timer_.cancel();
    for_each_socket([](Socket& socket) {
      socket.connection().say_goodbye(v1::GOODBYE_REASON_SHUTTING_DOWN,
                                      "the server is shutting down");
    });
  }

  void report_closing(const Connection& connection) {
    const auto& [reason, detail] = connection.farewell();
    count_disconnect(reason);
    if (reason == v1::GOODBYE_REASON_UNSPECIFIED || reason == v1::GOODBYE_REASON_SHUTTING_DOWN) {
      spdlog::debug("{} closed: {}", connection.peer(), label_of(reason));
    } else {
      spdlog::info("{} closed: {}: {}", connection.peer(), label_of(reason), detail);
    }
  }

  void count_disconnect(v1::GoodbyeReason reason) {
    const std::lock_guard lock(traffic_mutex_);
    ++traffic_.disconnects[label_of(reason)];
  }

  void count_connections() {
    const std::lock_guard lock(traffic_mutex_);
    traffic_.connections = sockets_.size();
  }

  Service service_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  const tcp::endpoint endpoint_;
  tcp::endpoint peer_;  // Of the connection being accepted.
  asio::steady_timer retry_timer_{io_};
  bool accept_is_failing_ = false;

  Occupancy occupancy_;
  uint64_t last_id_ = 0;
  std::unordered_map<uint64_t, std::shared_ptr<Socket>> sockets_;

  std::mutex woken_mutex_;
  std::vector<uint64_t> woken_;
  std::vector<uint64_t> pumping_;

  asio::steady_timer sweep_timer_{io_};
  double swept_at_ = 0;
  bool skipped_sweep_ = false;
  std::optional<double> stop_by_;

  TrafficCounters counters_;
  std::mutex traffic_mutex_;
  Traffic traffic_;

  std::thread thread_;
};

GamePort::GamePort(const GamePortOptions& options, LinkAcceptor acceptor)
    : listener_(std::make_unique<Listener>(options, std::move(acceptor))) {}

GamePort::~GamePort() { stop(); }

uint16_t GamePort::port() const { return listener_->endpoint().port(); }

bool GamePort::is_loopback() const { return listener_->endpoint().address().is_loopback(); }

bool GamePort::speaks_tls() const { return listener_->speaks_tls(); }

Traffic GamePort::traffic() const { return listener_->traffic(); }

void GamePort::set_page_port(uint16_t port) { listener_->set_page_port(port); }

void GamePort::stop() { listener_->stop(); }

}  // namespace throng
