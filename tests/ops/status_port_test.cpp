#include "ops/status_port.h"

#include <gmock/gmock.h>

#include <atomic>
#include <fstream>
#include <list>

#include "net/loopback.h"
#include "ops/metrics.h"
#include "ops/page.h"

namespace throng {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class StatusPortTest : public testing::Test {
 protected:
  StatusPortTest() {
    write("web/index.html", "<p>page");
    write("web/art/game.js", "play()");
    write("web/.hidden", "secret");
    write("secret.txt", "secret");
    port.emplace(StatusPortOptions{.port = 0, .page_folder = root / "web"}, game_port,
                 [this] { return Status{.players = 3, .stalled = stalled}; });
  }
  ~StatusPortTest() override { fs::remove_all(root); }

  void write(const fs::path& name, const char* text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }

  std::string get(const std::string& path) const { return http_get(port->port(), path); }

  const fs::path root = fs::temp_directory_path() / ("throng-page-" + std::to_string(getpid()));
  std::atomic<bool> stalled = false;
  GamePort game_port{{.port = 0}, nullptr};
  std::optional<StatusPort> port;
};

TEST_F(StatusPortTest, HealthFollowsTheTick) {
  EXPECT_THAT(get("/healthz"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("ok\n")));
  stalled = true;
  EXPECT_THAT(get("/healthz?verbose"), StartsWith("HTTP/1.1 503"));
}

TEST_F(StatusPortTest, ServesThePageItsSettingsAndMetrics) {
  EXPECT_THAT(get("/?room=a"), AllOf(HasSubstr("text/html"), EndsWith("<p>page")));
  EXPECT_THAT(get("/art/game.js"), AllOf(HasSubstr("text/javascript"), EndsWith("play()")));
  EXPECT_THAT(get("/config.json"),
              EndsWith("{\"port\":" + std::to_string(game_port.port()) + ",\"tls\":false}"));
  EXPECT_THAT(get("/metrics"),
              AllOf(HasSubstr("\nthrong_players 3\n"),
                    HasSubstr("\nthrong_disconnects_total{reason=\"too_slow\"} 0\n")));
}

TEST_F(StatusPortTest, ServesNothingOutsideThePage) {
  for (const std::string& path :
       std::vector<std::string>{"/../secret.txt", "/art/../../secret.txt", "/%2e%2e/secret.txt",
                                "/" + (root / "secret.txt").string(), "/.hidden", "/art", "/no"}) {
    EXPECT_THAT(get(path), StartsWith("HTTP/1.1 404")) << path;
  }
}

TEST_F(StatusPortTest, AnswersOtherRequestsProperly) {
  EXPECT_THAT(http_exchange(port->port(), "HEAD / HTTP/1.0\r\n\r\n"),
              EndsWith("Content-Length: 7\r\n\r\n"));
  EXPECT_THAT(http_exchange(port->port(), "POST / HTTP/1.1\r\n\r\n"), StartsWith("HTTP/1.1 405"));
  EXPECT_THAT(http_exchange(port->port(), "nonsense\r\n"), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(get("/" + std::string(50'000, 'a')), StartsWith("HTTP/1.1 431"));
}

TEST_F(StatusPortTest, IdleConnectionsKeepNoProbeOut) {
  std::list<LoopbackSocket> idle(200);
  for (LoopbackSocket& socket : idle) ASSERT_TRUE(socket.connect(port->port()));
  EXPECT_THAT(get("/healthz"), StartsWith("HTTP/1.1 200"));
}

TEST_F(StatusPortTest, WithoutThePageItSaysHowToGetIt) {
  fs::remove_all(root / "web");
  EXPECT_THAT(get("/"), HasSubstr("./run demo"));
}

TEST_F(StatusPortTest, ATakenPortOrAWrongFolderIsAnError) {
  EXPECT_THROW(StatusPort({.port = port->port()}, game_port, nullptr), std::runtime_error);
  EXPECT_THROW(StatusPort({.port = 0, .page_folder = root}, game_port, nullptr),
               std::runtime_error);
}

TEST_F(StatusPortTest, ThePageIsFoundInstalledOrBesideTheBuild) {
  write("build/CMakeCache.txt", "");
  write("build/release/CMakeCache.txt", "");
  EXPECT_EQ(default_page_folder(root / "usr/bin/server"), root / "usr/share/throng/web");
  EXPECT_EQ(default_page_folder(root / "build/bin/server"), root / "build/web");
  EXPECT_EQ(default_page_folder(root / "build/release/bin/server"), root / "build/web");
}

TEST(Metrics, HistogramsAreCumulative) {
  Status status;
  for (const double seconds : {0.125, 0.25, 4.0}) status.totals.tick.add(seconds);
  EXPECT_THAT(format_metrics(status, {}),
              AllOf(HasSubstr("throng_tick_seconds_bucket{le=\"0.125\"} 1\n"),
                    HasSubstr("throng_tick_seconds_bucket{le=\"1\"} 2\n"),
                    HasSubstr("throng_tick_seconds_bucket{le=\"+Inf\"} 3\n"),
                    HasSubstr("throng_tick_seconds_count 3\n"),
                    HasSubstr("throng_tick_seconds_sum 4.375\n")));
}

}  // namespace
}  // namespace throng
