#pragma once

#include <functional>
#include <string>
#include <vector>

#include "proto/framing.h"
#include "throng/client.h"
#include "throng/v1/throng.pb.h"

namespace throng::client {

// A level of 40 by 20 with a pillar from (10, 5) to (14, 15), and a player at (5, 10).
extern const char* const kWelcome;

v1::ServerMessage server_message(const std::string& text_format);

// Calls `frame` until `done`, or returns false after far longer than any machine needs.
bool eventually(const std::function<void()>& frame, const std::function<bool()>& done);

// A server on loopback that says only what a test tells it to. It has no thread: call `poll`.
class MockServer {
 public:
  MockServer();
  MockServer(const MockServer&) = delete;
  MockServer& operator=(const MockServer&) = delete;
  ~MockServer();

  Options options() const { return {.port = port_}; }

  // Takes up a new connection in place of the last, and reads what has come.
  void poll();
  void send(const std::string& text_format);
  void send_bytes(std::string_view bytes);
  void hang_up();
  void stop_listening();

  std::vector<v1::ClientMessage> heard(v1::ClientMessage::BodyCase body) const;

 private:
  int listener_ = -1;
  int peer_ = -1;
  uint16_t port_ = 0;
  FrameReader frames_;
  std::vector<v1::ClientMessage> heard_;
};

}  // namespace throng::client
