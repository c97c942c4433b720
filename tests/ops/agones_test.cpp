#include "ops/agones.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>

#include "ops/stand_in_sidecar.h"

namespace throng {
namespace {

using State = StandInSidecar::State;

class AgonesTest : public testing::Test {
 protected:
  void start_reporting() {
    agones.emplace(
        sidecar.port(),
        [this] {
          const std::lock_guard lock(mutex);
          ++rounds;
          return status;
        },
        std::chrono::milliseconds(40));
  }

  void start_both() {
    sidecar.start();
    start_reporting();
    ASSERT_TRUE(
        eventually([&] { return state() == "Ready" && requests("/watch/gameserver") > 0; }));
  }

  // Returns once the reporter has acted on it.
  void set_status(const Status& next) {
    {
      const std::lock_guard lock(mutex);
      status = next;
    }
    let_rounds_pass(3);
  }

  void let_rounds_pass(int count) {
    const int until = rounds + count;
    ASSERT_TRUE(eventually([&] { return rounds >= until; }));
  }

  void allocate() {
    sidecar.change([](State& state) { state.state = "Allocated"; });
  }

  std::string state() { return sidecar.state().state; }
  int requests(const std::string& path) { return sidecar.state().requests[path]; }
  bool counter_becomes(const std::string& name, int count) {
    return eventually([&] { return sidecar.state().counters[name] == count; });
  }

  StandInSidecar sidecar;
  std::mutex mutex;
  Status status;
  std::atomic<int> rounds = 0;
  std::optional<Agones> agones;
};

TEST_F(AgonesTest, BecomesReadyOnceASidecarThatStartsLateIsUp) {
  start_reporting();
  let_rounds_pass(5);
  sidecar.start();
  EXPECT_TRUE(eventually([&] { return state() == "Ready" && requests("/health") >= 8; }));
  EXPECT_EQ(requests("/ready"), 1);
}

TEST_F(AgonesTest, ReportsHealthOnlyWhileTicksAreHealthy) {
  start_both();
  set_status({.stalled = true});
  const int before = requests("/health");
  let_rounds_pass(30);
  EXPECT_EQ(requests("/health"), before);
  set_status({});
  EXPECT_TRUE(eventually([&] { return requests("/health") > before; }));
}

TEST_F(AgonesTest, KeepsTheCountersWithinTheirCapacity) {
  start_both();
  set_status({.rooms = 3, .rooms_in_use = 2, .players = 7});
  EXPECT_TRUE(counter_becomes("rooms", 2) && counter_becomes("players", 7));
  set_status({.rooms = 1, .players = 50});
  EXPECT_TRUE(counter_becomes("rooms", 0) && counter_becomes("players", 10));
}

TEST_F(AgonesTest, AReservationThatNobodyTakesUpIsReleased) {
  start_both();
  let_rounds_pass(3);
  const auto reserved_at = std::chrono::steady_clock::now();
  sidecar.change([](State& state) { state.counters["rooms"] = 1; });
  EXPECT_TRUE(counter_becomes("rooms", 0));
  EXPECT_GE(std::chrono::steady_clock::now() - reserved_at, std::chrono::milliseconds(15 * 40));
}

TEST_F(AgonesTest, AMissingCounterStopsNothingElse) {
  sidecar.change([](State& state) { state.counters.erase("rooms"); });
  start_both();
  set_status({.rooms_in_use = 1, .players = 4});
  EXPECT_TRUE(counter_becomes("players", 4));
  EXPECT_TRUE(eventually([&] { return requests("/health") >= 5; }));
}

TEST_F(AgonesTest, ShutsDownOnlyOnceAnAllocatedMatchAndItsGraceAreOver) {
  start_both();
  set_status({.totals = {.joins = 1}, .players = 1});  // A visitor, before any allocation.
  set_status({.totals = {.joins = 1}});
  allocate();
  let_rounds_pass(20);
  EXPECT_EQ(state(), "Allocated");

  set_status({.totals = {.joins = 2}, .players = 1});
  set_status({.totals = {.joins = 2}, .absent_players = 1});
  EXPECT_EQ(state(), "Allocated");
  set_status({.totals = {.joins = 2}});
  EXPECT_TRUE(eventually([&] { return state() == "Shutdown"; }));
}

TEST_F(AgonesTest, LearnsOfAnAllocationMadeWhileTheSidecarWasDown) {
  start_both();
  sidecar.change([](State& state) { state.up = false; });
  allocate();
  set_status({.totals = {.joins = 1}, .players = 1});
  sidecar.change([](State& state) { state.up = true; });
  EXPECT_TRUE(counter_becomes("players", 1));
  ASSERT_TRUE(eventually([&] { return requests("/watch/gameserver") >= 2; }));
  let_rounds_pass(3);
  set_status({.totals = {.joins = 1}});
  EXPECT_TRUE(eventually([&] { return state() == "Shutdown"; }));
  EXPECT_EQ(requests("/ready"), 1);
}

TEST_F(AgonesTest, RepeatsAReadyThatWasLost) {
  start_both();
  sidecar.change([](State& state) { state.state = "Scheduled"; });
  EXPECT_TRUE(eventually([&] { return state() == "Ready"; }));
}

TEST(AgonesPort, ComesFromTheEnvironment) {
  setenv("AGONES_SDK_HTTP_PORT", "9358", 1);
  EXPECT_EQ(agones_sidecar_port(), 9358);
  setenv("AGONES_SDK_HTTP_PORT", "70000", 1);
  EXPECT_THROW(agones_sidecar_port(), std::runtime_error);
  unsetenv("AGONES_SDK_HTTP_PORT");
  EXPECT_FALSE(agones_sidecar_port());
}

}  // namespace
}  // namespace throng
