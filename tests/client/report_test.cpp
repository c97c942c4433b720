#include <gmock/gmock.h>

#include <algorithm>
#include <clocale>

#include "program/canvas.h"
#include "program/harmless.h"
#include "program/load.h"

namespace throng::client {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Harmless, KeepsLettersAndDisarmsTheRest) {
  ASSERT_NE(std::setlocale(LC_CTYPE, "C.UTF-8"), nullptr);
  EXPECT_EQ(harmless("Zoë 勇者"), "Zoë 勇者");
  EXPECT_EQ(harmless("\x1b[2J\r\n\t\x7f"), "?[2J????");
  EXPECT_EQ(harmless(std::string("a\0b", 3)), "a?b");
  EXPECT_EQ(harmless("\xc2\x9b!"), "?!");
  EXPECT_EQ(harmless(std::string{'\xe2', '\x80', '\xae', 'x'}), "?x");  // Right-to-left override.
  EXPECT_EQ(harmless("\xff\xe5\x8b"), "???");
  EXPECT_EQ(harmless("勇者勇者", 5), "勇者");
  EXPECT_EQ(columns_of("勇者!"), 5);
  std::setlocale(LC_CTYPE, "C");
}

TEST(Canvas, ClipsWhatLiesFarOutside) {
  constexpr Colour kInk{1, 1};
  Canvas canvas(10, 10, {.centre = {5, 5}, .zoom = 1});
  canvas.line({-1e5F, 2.5F}, {1e5F, 2.5F}, kInk);
  canvas.line({-50, -50}, {-50, 50}, kInk);
  canvas.line({-3e38F, 0}, {3e38F, 9}, kInk);
  canvas.disc({1e30F, 0}, 5, kInk);
  canvas.disc({7.5F, 7.5F}, 0.1F, kInk);
  for (int y = 0; y < 10; ++y) {
    for (int x = 0; x < 10; ++x) {
      EXPECT_EQ(canvas.at(x, y) == kInk, y == 2 || (x == 7 && y == 7)) << x << ", " << y;
    }
  }
}

TEST(Histogram, GivesQuantilesThatNeverFlatter) {
  Histogram times;
  for (int i = 1; i <= 999; ++i) times.add(i / 10.0);
  times.add(60'000);
  const Histogram::Summary summary = times.summary();
  EXPECT_EQ(summary.count, 1000);
  EXPECT_DOUBLE_EQ(summary.p50, 50.25);
  EXPECT_DOUBLE_EQ(summary.p99, 99.25);
  EXPECT_DOUBLE_EQ(summary.worst, 60'000);
}

TEST(LoadReport, FailsOnAnyFailedJoinOrDrop) {
  EXPECT_THAT(failures_of({.corrections = 3}, {}), IsEmpty());
  EXPECT_THAT(failures_of({.failed_joins = 1, .drops = 2}, {}),
              ElementsAre("failed joins: 1", "drops: 2"));
}

TEST(LoadReport, FailsPastEachThresholdAndNotAtIt) {
  const LoadReport report{.corrections = 2,
                          .gap_ms = {.count = 1, .p99 = 80},
                          .latency_ms = {.count = 1, .p99 = 120},
                          .judged_ticks = 1000,
                          .late_ticks = 5};
  EXPECT_THAT(
      failures_of(
          report,
          {.max_corrections = 2, .max_latency_ms = 120, .max_gap_ms = 80, .max_late_percent = 0.5}),
      IsEmpty());
  EXPECT_THAT(
      failures_of(
          report,
          {.max_corrections = 1, .max_latency_ms = 119, .max_gap_ms = 79, .max_late_percent = 0.4}),
      ElementsAre(HasSubstr("corrections"), HasSubstr("move to snapshot"),
                  HasSubstr("between snapshots"), HasSubstr("late")));
}

TEST(LoadReport, AThresholdOnWhatWasNotMeasuredFails) {
  EXPECT_THAT(failures_of({}, {.max_late_percent = 1}), ElementsAre(HasSubstr("not measured")));
}

TEST(LoadReport, SaysWhenItWasItselfTheBottleneck) {
  EXPECT_THAT(as_text({.joins = 1, .own_cpu_share = 0.3}, {}), Not(HasSubstr("bottleneck")));
  EXPECT_THAT(as_text({.joins = 1, .own_cpu_share = 0.95}, {}), HasSubstr("bottleneck"));
  EXPECT_THAT(as_text({.joins = 1, .own_lag_ms = {.p99 = 40}}, {}), HasSubstr("bottleneck"));
}

TEST(LoadReport, AServersWordsStayText) {
  const LoadReport report{.drops = 1, .causes = {{"\x1b[2J\"\xff", 1}}};
  EXPECT_THAT(as_text(report, {}), HasSubstr("1 x ?[2J\"?"));
  EXPECT_THAT(as_json(report, {}), HasSubstr(R"("\u001b[2J\"\ufffd": 1)"));
}

}  // namespace
}  // namespace throng::client
