#include "program/watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

#include "program/harmless.h"
#include "program/painter.h"
#include "program/terminal.h"

namespace throng::client {
namespace {

constexpr std::chrono::milliseconds kFramePeriod{40};
// Reading is given a few milliseconds an update, so a large room needs several in each frame.
constexpr std::chrono::milliseconds kUpdatePeriod{10};
constexpr float kZoomStep = 1.5F;
constexpr float kMaxZoom = 24;    // Pixels a unit.
constexpr float kFollowZoom = 3;  // Enough to tell bodies apart.
constexpr float kPanPixels = 8;
constexpr int kNameColumns = 16;
constexpr size_t kMaxNamesShown = 24;  // More would hide the room.
constexpr int kEscape = 27;

constexpr Colour kBar{235, 0};
constexpr Colour kText{252, 7};
constexpr Colour kFaintText{245, 7};
constexpr Colour kBadge{167, 1};
constexpr Colour kBadgeText{16, 0};
constexpr Colour kCaption{51, 6};
constexpr Colour kWarning{214, 3};
constexpr Colour kLabel{16, 0};

std::string describe(const Client& client) {
  if (client.status() == Status::kConnecting) return "connecting";
  if (client.status() != Status::kConnected) return "reconnecting: " + client.detail();
  const Room& room = client.room();
  std::string text =
      fmt::format("{} enemies  {} players  ", client.enemies().size(), client.players().size());
  if (room.wave > 0) text += fmt::format("wave {}  ", room.wave);
  if (room.paused) text += "paused  ";
  return text + fmt::format("tick {:.0f} ({:.2f} ms, {} late)  ping {:.0f} ms", client.shown_tick(),
                            room.stats.tick_seconds * 1000, room.stats.late_ticks,
                            client.round_trip() * 1000);
}

// The screen: a status bar, the room, and a bar with the legend and the keys.
class Viewer {
 public:
  Viewer(const Client& client, std::string caption)
      : client_(client), caption_(std::move(caption)) {}

  void follow_events(float seconds) { painter_.follow_events(client_, seconds); }

  // Returns false when the user quits.
  bool read_keys() {
    for (int key = terminal_.read_key(); key != Terminal::kNone; key = terminal_.read_key()) {
      if (key == 'q' || key == 'Q' || key == kEscape) return false;
      press(key);
    }
    return true;
  }

  void draw() {
    aim_camera();
    const Canvas canvas = painter_.paint(client_, width(), height(), camera_);
    terminal_.draw(1, canvas);
    draw_names(canvas);
    draw_bars();
    terminal_.show();
  }

 private:
  int width() const { return std::max(terminal_.columns(), 1); }
  int height() const { return 2 * std::max(terminal_.rows() - 2, 1); }

  void press(int key) {
    if (key == Terminal::kLeft || key == 'a' || key == 'h') pan({-1, 0});
    if (key == Terminal::kRight || key == 'd' || key == 'l') pan({1, 0});
    if (key == Terminal::kUp || key == 'w' || key == 'k') pan({0, -1});
    if (key == Terminal::kDown || key == 's' || key == 'j') pan({0, 1});
    if (key == '+' || key == '=') zoom(kZoomStep);
    if (key == '-' || key == '_') zoom(1 / kZoomStep);
    if (key == 'f' || key == '\t') follow_next();
    if (key == 'c') painter_.switch_colours();
    if (key == '0') {
      fits_ = true;
      followed_ = 0;
    }
  }

  void pan(Vec2 direction) {
    camera_.centre = camera_.centre + direction * (kPanPixels / camera_.zoom);
    fits_ = false;
    followed_ = 0;
  }

  void zoom(float factor) {
    camera_.zoom *= factor;
    fits_ = false;
  }

  void follow_next() {
    const std::span<const Player> players = client_.players();
    if (players.empty()) return;
    const auto next = std::ranges::upper_bound(players, followed_, {}, &Player::id);
    if (followed_ == 0) camera_.zoom = std::max(camera_.zoom, kFollowZoom);
    followed_ = next != players.end() ? next->id : players.front().id;
    fits_ = false;
  }

  void aim_camera() {
    const Level& level = client_.room().level;
    const Vec2 size = level.bottom_right - level.top_left;
    if (size.x <= 0) return;
    // With a pixel to spare on each side, for the level's edge.
    const float whole =
        std::min(std::max(width() - 2, 1) / size.x, std::max(height() - 2, 1) / size.y);
    if (fits_) camera_ = {level.top_left + size * 0.5F, whole};
    camera_.zoom = std::max(std::min(camera_.zoom, kMaxZoom), whole);
    for (const Player& player : client_.players()) {
      if (player.id != followed_) continue;
      // By whole pixels, or the walls would shimmer.
      const Vec2 pixel = player.position * camera_.zoom;
      camera_.centre = Vec2{std::round(pixel.x), std::round(pixel.y)} * (1 / camera_.zoom);
    }
    camera_.centre = {std::clamp(camera_.centre.x, level.top_left.x, level.bottom_right.x),
                      std::clamp(camera_.centre.y, level.top_left.y, level.bottom_right.y)};
  }

  void draw_names(const Canvas& canvas) {
    const Room& room = client_.room();
    const auto label_spot = [&](const Player& player) {
      return canvas.to_pixels(player.position - Vec2{0, room.player_radius});
    };
    const auto is_on_screen = [&](const Player& player) {
      const Vec2 spot = label_spot(player);
      return spot.x >= 0 && spot.x < canvas.width() && spot.y >= 2 && spot.y < canvas.height();
    };
    const size_t on_screen = std::ranges::count_if(client_.players(), is_on_screen);
    for (const Player& player : client_.players()) {
      if (!is_on_screen(player) || (on_screen > kMaxNamesShown && player.id != followed_)) continue;
      std::string label =
          player.name.empty() ? fmt::format("#{}", player.id) : harmless(player.name, kNameColumns);
      if (player.health < room.player_max_health) label += fmt::format(" {}", player.health);
      const Vec2 spot = label_spot(player);
      terminal_.write(static_cast<int>(spot.y) / 2,
                      std::max(static_cast<int>(spot.x) - columns_of(label) / 2, 0), label,
                      Painter::colour_of(player), kLabel);
    }
  }

  void draw_bars() {
    terminal_.clear_row(0, kBar);
    int column = terminal_.write(0, 0, " THRONG ", kBadgeText, kBadge);
    if (!caption_.empty()) column = terminal_.write(0, column + 1, caption_ + " ", kCaption, kBar);
    terminal_.write(0, column + 1, describe(client_),
                    client_.status() == Status::kConnected ? kText : kWarning, kBar);

    const int row = terminal_.rows() - 1;
    terminal_.clear_row(row, kBar);
    int end = terminal_.write(row, 1, "q quit  arrows pan  +/- zoom  0 all  f follow  c colours ",
                              kFaintText, kBar);
    for (const Painter::Legend& entry : painter_.legend(client_.room())) {
      end = terminal_.write(row, end, " " + entry.name, entry.colour, kBar);
    }
  }

  const Client& client_;
  std::string caption_;
  Terminal terminal_;
  Painter painter_;
  Camera camera_;
  bool fits_ = true;       // The camera keeps the whole level in view.
  uint32_t followed_ = 0;  // A player's id.
};

}  // namespace

int run_watch(Options options, const std::string& caption, const std::atomic<bool>& stop) {
  using Clock = std::chrono::steady_clock;
  options.role = Role::kSpectator;
  Client client(std::move(options));
  std::optional<Viewer> viewer;
  if (Terminal::is_usable()) viewer.emplace(client, caption);

  Clock::time_point next_frame = Clock::now();
  while (!stop && client.status() != Status::kClosed) {
    const float seconds = client.update();
    if (viewer) viewer->follow_events(seconds);
    if (Clock::now() >= next_frame && client.status() != Status::kClosed) {
      next_frame = Clock::now() + (viewer ? kFramePeriod : std::chrono::seconds(1));
      if (!viewer) {
        std::cout << harmless(describe(client)) << '\n' << std::flush;
      } else if (viewer->read_keys()) {
        viewer->draw();
      } else {
        break;
      }
    }
    std::this_thread::sleep_for(kUpdatePeriod);
  }

  viewer.reset();  // Gives the screen back, so that the reason stays in sight.
  if (client.status() != Status::kClosed) return 0;
  std::cerr << "throng-client: " << harmless(client.detail()) << '\n';
  return client.reason() == Reason::kShuttingDown ? 0 : 1;
}

}  // namespace throng::client
