#include "ops/agones.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <charconv>
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

#include "ops/sidecar.h"

namespace throng {
namespace {

using Clock = std::chrono::steady_clock;
using nlohmann::json;

// In health periods, which are 2 s.
constexpr int kRoundsPerPeriod = 8;
constexpr int kPeriodsToBecomeReady = 5;
// An allocation raises a counter before its players arrive. If they never do, it is set right.
constexpr int kPeriodsToArrive = 15;

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

const json& member(const json& object, const char* key) {
  static const json kAbsent;
  const auto found = object.find(key);
  return found == object.end() ? kAbsent : *found;
}

// The gateway writes 64-bit numbers as strings.
std::optional<int64_t> int64_of(const json& value) {
  if (value.is_number_integer()) return value.get<int64_t>();
  if (!value.is_string()) return std::nullopt;
  return parse_number<int64_t>(value.get_ref<const std::string&>());
}

// What Agones last said of this server.
struct GameServer {
  struct Counter {
    int64_t count = 0;
    std::optional<int64_t> capacity;
    Clock::time_point changed_at;
  };

  std::string state;
  std::map<std::string, Counter> counters;
  int watches = 0;  // Rises whenever the sidecar may have restarted.
};

struct CounterReport {
  std::string name;
  std::optional<int64_t> count;  // As last accepted.
  int watches = 0;
  Clock::time_point sent_at;
  bool failed = false;
};

}  // namespace

class Agones::Reporter {
 public:
  Reporter(uint16_t port, std::function<Status()> status, Clock::duration period)
      : status_(std::move(status)),
        period_(period),
        sidecar_(port, stop_.get_token()),
        watcher_([this] { watch(); }),
        reporter_([this] { report(); }) {}

  ~Reporter() {
    stop_.request_stop();
    watcher_.join();
    reporter_.join();
  }

 private:
  // Returns false when it is time to stop.
  bool rest() {
    std::unique_lock lock(mutex_);
    resting_.wait_for(lock, stop_.get_token(), period_ / kRoundsPerPeriod, [] { return false; });
    return !stop_.stop_requested();
  }

  void watch() {
    do {
      // The stream promises only changes, and an allocation may have been missed.
      if (const Sidecar::Reply reply = sidecar_.request("GET", "/gameserver"); reply.ok()) {
        learn(json::parse(reply.body, nullptr, false));
      }
      bool heard = false;
      sidecar_.watch("/watch/gameserver", [&](std::string_view line) {
        heard = true;
        learn(member(json::parse(line, nullptr, false), "result"));
      });
      const std::lock_guard lock(mutex_);
      if (heard) ++known_.watches;
      if (known_.state != "Allocated") known_.state.clear();
    } while (rest());
  }

  void learn(const json& game_server) {
    const json& status = member(game_server, "status");
    const json& state = member(status, "state");
    if (!state.is_string()) return;
    const std::lock_guard lock(mutex_);
    if (std::exchange(known_.state, state.get<std::string>()) != known_.state) {
      spdlog::info("Agones: this server is {}", known_.state);
    }
    for (const auto& [name, figures] : member(status, "counters").items()) {
      GameServer::Counter& counter = known_.counters[name];
      const int64_t count = int64_of(member(figures, "count")).value_or(0);
      if (std::exchange(counter.count, count) != count) counter.changed_at = Clock::now();
      counter.capacity = int64_of(member(figures, "capacity"));
    }
  }

  GameServer known() {
    const std::lock_guard lock(mutex_);
    return known_;
  }

  void report() {
    CounterReport rooms{"rooms"};
    CounterReport players{"players"};
    do {
      const GameServer game_server = known();
      const Status status = status_();
      report_ready(game_server);
      report_health(status);
      if (!ready_at_) continue;
      report_counter(rooms, status.rooms_in_use, game_server);
      report_counter(players, status.players, game_server);
      report_end_of_match(status, game_server);
    } while (rest());
  }

  // Saying it again would put an allocated server back in the pool. So it is repeated only while
  // Agones shows that a restarting sidecar lost it.
  void report_ready(const GameServer& game_server) {
    const bool lost = ready_at_ && game_server.state == "Scheduled" &&
                      Clock::now() > *ready_at_ + period_ * kPeriodsToBecomeReady;
    if ((!ready_at_ || lost) && send("POST", "/ready")) ready_at_ = Clock::now();
  }

  void report_health(const Status& status) {
    const Clock::time_point now = Clock::now();
    if (status.stalled || now < health_due_ || !send("POST", "/health")) return;
    health_due_ = now < health_due_ + period_ ? health_due_ + period_ : now + period_;
  }

  void report_counter(CounterReport& report, size_t actual, const GameServer& game_server) {
    const Clock::time_point now = Clock::now();
    auto count = static_cast<int64_t>(actual);
    bool stale = report.watches != game_server.watches;
    if (const auto found = game_server.counters.find(report.name);
        found != game_server.counters.end()) {
      const GameServer::Counter& theirs = found->second;
      count = std::min(count, theirs.capacity.value_or(count));  // More would be refused.
      stale |= theirs.count != count &&
               now > std::max(theirs.changed_at, report.sent_at) + period_ * kPeriodsToArrive;
    }
    if (report.failed ? now < report.sent_at + period_ : report.count == count && !stale) return;
    report.sent_at = now;
    report.watches = game_server.watches;
    report.count = count;
    report.failed = !send("PATCH", "/v1beta1/counters/" + report.name,
                          fmt::format(R"({{"count":"{}"}})", count),
                          "; is the counter declared in the GameServer's spec?");
  }

  void report_end_of_match(const Status& status, const GameServer& game_server) {
    if (game_server.state != "Allocated") {
      joins_before_match_ = status.totals.joins;
      had_players_ = false;
      return;
    }
    had_players_ |= status.players > 0 || status.totals.joins > joins_before_match_;
    if (had_players_ && !status.occupied() && !shut_down_ && send("POST", "/shutdown")) {
      shut_down_ = true;
      spdlog::info("Agones: every player has left, so this server has asked to be shut down");
    }
  }

  // Warns once for each run of failures.
  bool send(std::string_view method, const std::string& path, std::string_view body = "{}",
            std::string_view hint = "") {
    const Sidecar::Reply reply = sidecar_.request(method, path, body);
    if (stop_.stop_requested()) return false;
    if (reply.status == 0) {
      if (std::exchange(reachable_, false)) {
        spdlog::warn("Agones: cannot reach the sidecar ({}); retrying", reply.body);
      }
      return false;
    }
    reachable_ = true;
    if (reply.ok()) {
      refused_.erase(path);
    } else if (refused_.insert(path).second) {
      spdlog::warn("Agones: {} {} got status {} {}{}", method, path, reply.status,
                   reply.body.substr(0, reply.body.find('\n')), hint);
    }
    return reply.ok();
  }

  const std::function<Status()> status_;
  const Clock::duration period_;
  std::stop_source stop_;
  const Sidecar sidecar_;

  std::mutex mutex_;
  std::condition_variable_any resting_;
  GameServer known_;

  // The reporting thread's own.
  std::optional<Clock::time_point> ready_at_;
  Clock::time_point health_due_;
  uint64_t joins_before_match_ = 0;
  bool had_players_ = false;
  bool shut_down_ = false;
  bool reachable_ = true;
  std::set<std::string> refused_;

  std::thread watcher_;
  std::thread reporter_;
};

std::optional<uint16_t> agones_sidecar_port() {
  const char* text = std::getenv("AGONES_SDK_HTTP_PORT");
  if (!text || *text == '\0') return std::nullopt;
  const std::optional<uint16_t> port = parse_number<uint16_t>(text);
  if (port.value_or(0) == 0) {
    throw std::runtime_error("AGONES_SDK_HTTP_PORT must be a port from 1 to 65535");
  }
  return port;
}

Agones::Agones(uint16_t sidecar_port, std::function<Status()> status,
               std::chrono::milliseconds health_period)
    : reporter_(std::make_unique<Reporter>(sidecar_port, std::move(status), health_period)) {}

Agones::~Agones() = default;

}  // namespace throng
