#include "rooms/scheduler.h"

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <latch>

#include "rooms/clock.h"

namespace throng {
namespace {

using testing::ElementsAre;

TEST(TickClock, LateTicksDoNotShiftLaterOnes) {
  TickClock clock(30, 0.25);
  clock.start(5000);
  const double first = clock.due();
  for (int tick = 0; tick < 30 * 3600; ++tick) ASSERT_EQ(clock.take(clock.due() + 0.02), 0U);
  EXPECT_NEAR(clock.due(), first + 3600, 1e-9);
}

TEST(TickClock, CatchesUpAfterAShortStall) {
  TickClock clock(10, 0);
  clock.start(0.05);
  std::vector<uint64_t> late;
  while (clock.due() <= 0.35) late.push_back(clock.take(0.35));
  EXPECT_THAT(late, ElementsAre(1, 1, 0));
}

TEST(TickClock, DropsAndCountsWhatALongStallMissed) {
  TickClock clock(30, 0);
  clock.start(0.01);
  uint64_t run = 0;
  uint64_t late = 0;
  for (; clock.due() <= 60.01; ++run) late += clock.take(60.01);
  EXPECT_EQ(run, 8U);
  EXPECT_EQ(late, 60U * 30 - 1);
}

TEST(Scheduler, RunsTheEarliestFirstAndForgetsAJobThatEnds) {
  double now = 0;
  Scheduler scheduler(0, [&now] { return now; });
  std::vector<int> order;
  for (const int id : {1, 2, 3}) {
    scheduler.add(id, [&, id]() -> std::optional<double> {
      if (now == 0) return 10 - id;
      order.push_back(id);
      return std::nullopt;
    });
    scheduler.wake(id);
  }
  scheduler.run_due();
  now = 8.5;
  scheduler.run_due();
  EXPECT_THAT(order, ElementsAre(3, 2));
  scheduler.wake(3);
  scheduler.wake(1);
  scheduler.run_due();
  EXPECT_THAT(order, ElementsAre(3, 2, 1));
}

TEST(Scheduler, AJobWokenWhileItRunsRunsAgain) {
  Scheduler scheduler(0, [] { return 0.0; });
  int runs = 0;
  scheduler.add(1, [&] {
    if (++runs == 1) scheduler.wake(1);
    return kNever;
  });
  scheduler.wake(1);
  scheduler.run_due();
  EXPECT_EQ(runs, 2);
}

TEST(Scheduler, ALightJobGoesOnWhileHeavyOnesHoldEveryThread) {
  constexpr int kHeavy = 5;
  std::latch heavy_started(kHeavy);
  std::latch light_done(1);
  int light_runs = 0;
  Scheduler scheduler(2, steady_seconds);
  for (int id = 1; id <= kHeavy; ++id) {
    scheduler.add(id, [&] {
      heavy_started.count_down();
      light_done.wait();
      return kNever;
    });
    scheduler.wake(id);
  }
  heavy_started.wait();
  scheduler.add(0, [&] {
    if (++light_runs < 20) return steady_seconds() + 0.001;
    light_done.count_down();
    return kNever;
  });
  scheduler.wake(0);
  light_done.wait();
  scheduler.stop();
  EXPECT_EQ(light_runs, 20);
}

TEST(Scheduler, NeverRunsAJobTwiceAtOnceNorLosesAWake) {
  constexpr int kPosts = 20'000;
  std::atomic<int> posted = 0;
  std::atomic<int> inside = 0;
  std::atomic<bool> overlapped = false;
  std::promise<void> seen_all;
  Scheduler scheduler(4, steady_seconds);
  scheduler.add(1, [&]() -> std::optional<double> {
    if (++inside > 1) overlapped = true;
    const bool done = posted == kPosts;
    --inside;
    if (!done) return kNever;
    seen_all.set_value();
    return std::nullopt;
  });
  for (int i = 0; i < kPosts; ++i) {
    ++posted;
    scheduler.wake(1);
  }
  EXPECT_EQ(seen_all.get_future().wait_for(std::chrono::seconds(60)), std::future_status::ready);
  scheduler.stop();
  EXPECT_FALSE(overlapped);
}

}  // namespace
}  // namespace throng
