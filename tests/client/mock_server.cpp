#include "client/mock_server.h"

#include <arpa/inet.h>
#include <google/protobuf/text_format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <stdexcept>
#include <thread>

namespace throng::client {
namespace {

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("mock server: " + what);
}

void close_if_open(int& socket) {
  if (socket >= 0) close(socket);
  socket = -1;
}

}  // namespace

const char* const kWelcome = R"(welcome {
  player_id: 7 tick: 100 tick_rate: 30 snapshot_rate: 15 position { x: 5 y: 10 }
  player_radius: 0.4 player_speed: 6 player_health: 100 player_max_health: 100
  resume_token: "again"
  level { bottom_right { x: 40 y: 20 } walls { xy: [10, 5, 14, 5, 14, 15, 10, 15] closed: true } }
  enemy_kinds { name: "grunt" radius: 0.4 }
  weapons { name: "rifle" shape: WEAPON_SHAPE_RAY range: 20 cooldown: 0.5 }
  dash { distance: 3 seconds: 0.2 cooldown: 1 }
  blockers { id: 1 name: "gate" outline { xy: [20, 0, 20, 20] } }
})";

v1::ServerMessage server_message(const std::string& text_format) {
  v1::ServerMessage message;
  require(google::protobuf::TextFormat::ParseFromString(text_format, &message), text_format);
  return message;
}

bool eventually(const std::function<void()>& frame, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    frame();
  }
  return true;
}

MockServer::MockServer() : listener_(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  require(bind(listener_, generic, size) == 0 && listen(listener_, 16) == 0 &&
              getsockname(listener_, generic, &size) == 0,
          "cannot listen");
  port_ = ntohs(address.sin_port);
}

MockServer::~MockServer() {
  hang_up();
  stop_listening();
}

void MockServer::poll() {
  if (const int peer = listener_ >= 0 ? accept(listener_, nullptr, nullptr) : -1; peer >= 0) {
    hang_up();
    peer_ = peer;
    frames_ = {};
  }
  std::array<char, 4096> buffer{};
  while (peer_ >= 0) {
    const ssize_t size = recv(peer_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size <= 0) return;
    std::string_view input(buffer.data(), size);
    for (Frame frame = frames_.next(input, kMaxClientFrameBytes);
         frame.status != Frame::kIncomplete; frame = frames_.next(input, kMaxClientFrameBytes)) {
      require(frame.status == Frame::kComplete &&
                  heard_.emplace_back().ParseFromString(std::string(frame.payload)),
              "the client sent a bad frame");
    }
  }
}

void MockServer::send(const std::string& text_format) {
  std::string bytes;
  append_frame(bytes, server_message(text_format));
  send_bytes(bytes);
}

void MockServer::send_bytes(std::string_view bytes) {
  require(::send(peer_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes),
          "cannot send");
}

void MockServer::hang_up() { close_if_open(peer_); }
void MockServer::stop_listening() { close_if_open(listener_); }

std::vector<v1::ClientMessage> MockServer::heard(v1::ClientMessage::BodyCase body) const {
  std::vector<v1::ClientMessage> found;
  for (const v1::ClientMessage& message : heard_) {
    if (message.body_case() == body) found.push_back(message);
  }
  return found;
}

}  // namespace throng::client
