#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "program/histogram.h"
#include "throng/client.h"

namespace throng::client {

struct LoadOptions {
  Options connection;
  std::string join_secret;  // If set, each bot gets a token of its own.
  uint32_t clients = 100;
  double seconds = 30;  // Measured, after the ramp.
  uint32_t rooms = 1;
  double join_rate = 200;  // Joins a second, in the ramp.
  double move_rate = 20;   // Each bot's moves a second.
  uint32_t slow_readers = 0;
  double slow_rate = 4000;  // Bytes a second that a slow reader takes.
  double churn = 0;         // Bots a second that hang up and join again.

  // Thresholds.
  std::optional<uint64_t> max_corrections;
  std::optional<double> max_latency_ms;  // Of the 99th percentile, as is the gap.
  std::optional<double> max_gap_ms;
  std::optional<double> max_late_percent;
};

struct LoadReport {
  // From the start of the ramp.
  uint64_t joins = 0;
  uint64_t resumes = 0;  // Among the joins.
  uint64_t failed_joins = 0;
  uint64_t drops = 0;
  uint64_t corrections = 0;  // For speed or walls. Respawns and the like are no fault.
  std::map<std::string, uint64_t> causes;  // Of the failed joins and the drops.
  Histogram::Summary join_ms;

  // After the ramp. Slow readers count only in their own figure.
  double seconds = 0;
  bool interrupted = false;
  uint64_t snapshots = 0;
  uint64_t moves = 0;
  uint64_t attacks = 0;
  uint64_t events = 0;
  double bytes_per_client_second = 0;
  double enemies_in_view = 0;
  double moving_share = 0;
  double bot_speed = 0;  // Units a second.
  Histogram::Summary gap_ms;
  Histogram::Summary slow_reader_gap_ms;
  Histogram::Summary latency_ms;  // From a move to the first snapshot that includes it.

  // The server.
  uint32_t wanted_tick_rate = 0;
  double tick_rate = 0;  // The mean over the rooms.
  double slowest_tick_rate = 0;
  uint64_t judged_ticks = 0;  // Those that fell due between the rooms' reports.
  uint64_t late_ticks = 0;
  double tick_ms = 0;

  // The load test itself.
  double own_cpu_share = 0;  // Of one core.
  Histogram::Summary own_lag_ms;

  std::optional<double> late_percent() const;
  bool was_bottleneck() const;
};

// Writes its progress to `progress`, rewriting one line if that is a terminal.
LoadReport run_load(const LoadOptions& options, const std::atomic<bool>& stop,
                    std::ostream& progress, bool is_terminal);

// Why the run failed. Empty if it passed.
std::vector<std::string> failures_of(const LoadReport& report, const LoadOptions& options);
std::string as_text(const LoadReport& report, const LoadOptions& options);
std::string as_json(const LoadReport& report, const LoadOptions& options);

}  // namespace throng::client
