#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "program/harmless.h"
#include "program/load.h"

namespace throng::client {
namespace {

// Past either, the times in the report are as much the load test's doing as the server's.
constexpr double kBusyCpuShare = 0.9;
constexpr double kLaggingMs = 25;

std::string describe(const Histogram::Summary& times) {
  if (times.count == 0) return "none";
  return fmt::format("p50 {:.0f} ms, p99 {:.0f} ms, worst {:.0f} ms", times.p50, times.p99,
                     times.worst);
}

nlohmann::ordered_json to_json(const Histogram::Summary& times) {
  if (times.count == 0) return nullptr;
  return {{"count", times.count}, {"p50", times.p50}, {"p99", times.p99}, {"worst", times.worst}};
}

std::optional<double> p99_of(const Histogram::Summary& times) {
  return times.count > 0 ? std::optional(times.p99) : std::nullopt;
}

}  // namespace

std::optional<double> LoadReport::late_percent() const {
  if (judged_ticks == 0) return std::nullopt;
  return 100.0 * static_cast<double>(late_ticks) / static_cast<double>(judged_ticks);
}

bool LoadReport::was_bottleneck() const {
  return own_cpu_share > kBusyCpuShare || own_lag_ms.p99 > kLaggingMs;
}

std::vector<std::string> failures_of(const LoadReport& report, const LoadOptions& options) {
  std::vector<std::string> failures;
  if (report.interrupted) failures.emplace_back("interrupted");
  if (report.failed_joins > 0) {
    failures.push_back(fmt::format("failed joins: {}", report.failed_joins));
  }
  if (report.drops > 0) failures.push_back(fmt::format("drops: {}", report.drops));

  // A threshold on something that could not be measured has not been met.
  const auto check = [&](const char* what, std::optional<double> value,
                         std::optional<double> limit) {
    if (limit && !value) {
      failures.push_back(fmt::format("{}: not measured", what));
    } else if (limit && *value > *limit) {
      failures.push_back(fmt::format("{}: {:g}, over {:g}", what, *value, *limit));
    }
  };
  check("corrections", report.corrections, options.max_corrections);
  check("p99 ms from move to snapshot", p99_of(report.latency_ms), options.max_latency_ms);
  check("p99 ms between snapshots", p99_of(report.gap_ms), options.max_gap_ms);
  check("per cent of ticks late", report.late_percent(), options.max_late_percent);
  return failures;
}

std::string as_text(const LoadReport& report, const LoadOptions& options) {
  std::string text;
  const auto row = [&](std::string_view name, const std::string& value) {
    text += fmt::format("{:<18}{}\n", name, value);
  };
  row("Run", fmt::format("{} clients in {} room{} for {:.1f} s", options.clients, options.rooms,
                         options.rooms == 1 ? "" : "s", report.seconds));
  row("Joins",
      fmt::format("{} ({} resumed), {} failed", report.joins, report.resumes, report.failed_joins));
  row("Drops", std::to_string(report.drops));
  for (const auto& [cause, count] : report.causes) {
    row("", fmt::format("{} x {}", count, harmless(cause)));
  }
  if (report.joins > 0) {
    row("Corrections", std::to_string(report.corrections));
    row("Time to join", describe(report.join_ms));
    row("Bots", fmt::format("{} moves at {:.1f} units a second, {} attacks, {} events heard",
                            report.moves, report.bot_speed, report.attacks, report.events));
    row("In view", fmt::format("{:.0f} enemies, {:.0f}% of them moving", report.enemies_in_view,
                               100 * report.moving_share));
    row("Received",
        fmt::format("{:.1f} kB a second for each client", report.bytes_per_client_second / 1000));
    row("Snapshot gaps", describe(report.gap_ms));
    if (options.slow_readers > 0) row("  slow readers", describe(report.slow_reader_gap_ms));
    row("Move to snapshot", describe(report.latency_ms));
    row("Tick rate",
        fmt::format("{:.1f} of {} a second, {:.1f} in the slowest room", report.tick_rate,
                    report.wanted_tick_rate, report.slowest_tick_rate));
    row("Late ticks",
        report.late_percent()
            ? fmt::format("{} of {} ({:.3f}%), with a mean tick of {:.2f} ms", report.late_ticks,
                          report.judged_ticks, *report.late_percent(), report.tick_ms)
            : "unknown: it takes a few seconds, and a spectator's place in each room");
    row("Load test itself", fmt::format("{:.0f}% of a core; its own delays: {}",
                                        100 * report.own_cpu_share, describe(report.own_lag_ms)));
    if (report.was_bottleneck()) {
      text +=
          "The load test was itself a bottleneck, so the times overstate the server's. Give it "
          "a core of its own, or share the clients among several.\n";
    }
  }
  const std::vector<std::string> failures = failures_of(report, options);
  for (const std::string& failure : failures) row("FAILED", failure);
  return failures.empty() ? text + "PASSED\n" : text;
}

std::string as_json(const LoadReport& report, const LoadOptions& options) {
  using Json = nlohmann::ordered_json;
  const auto if_judged = [&](Json value) {
    return report.judged_ticks > 0 ? std::move(value) : Json();
  };
  const std::vector<std::string> failures = failures_of(report, options);
  const Json json = {{"passed", failures.empty()},
                     {"failures", failures},
                     {"clients", options.clients},
                     {"rooms", options.rooms},
                     {"seconds", report.seconds},
                     {"joins", report.joins},
                     {"resumes", report.resumes},
                     {"failed_joins", report.failed_joins},
                     {"drops", report.drops},
                     {"causes", report.causes},
                     {"corrections", report.corrections},
                     {"join_ms", to_json(report.join_ms)},
                     {"snapshots", report.snapshots},
                     {"moves", report.moves},
                     {"attacks", report.attacks},
                     {"events", report.events},
                     {"bot_speed", report.bot_speed},
                     {"enemies_in_view", report.enemies_in_view},
                     {"moving_share", report.moving_share},
                     {"bytes_per_client_second", report.bytes_per_client_second},
                     {"snapshot_gap_ms", to_json(report.gap_ms)},
                     {"slow_reader_gap_ms", to_json(report.slow_reader_gap_ms)},
                     {"move_to_snapshot_ms", to_json(report.latency_ms)},
                     {"tick_rate", report.tick_rate},
                     {"slowest_tick_rate", report.slowest_tick_rate},
                     {"tick_ms", if_judged(report.tick_ms)},
                     {"late_ticks", if_judged(report.late_ticks)},
                     {"late_percent", if_judged(report.late_percent().value_or(0))},
                     {"own_cpu_share", report.own_cpu_share},
                     {"own_lag_ms", to_json(report.own_lag_ms)},
                     {"was_bottleneck", report.was_bottleneck()}};
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace throng::client
