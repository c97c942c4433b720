#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "throng/v1/throng.pb.h"

// Runs the real programs, and talks to them over loopback. Whatever waits throws
// std::runtime_error after kPatience.
namespace throng::rig {

constexpr std::chrono::seconds kPatience{60};

using Words = std::vector<std::string>;

void wait_until(const std::string& what, const std::function<bool()>& holds);

// A child process. `variables` are NAME=VALUE, and it inherits no other THRONG_ variable.
class Process {
 public:
  explicit Process(Words command, Words variables = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void signal(int number) const;
  bool is_running();
  int wait();  // The exit status, or minus the signal that killed it.

  std::string output() const;  // Both streams, so far.
  // The first group of the first match, or the whole match if there is no group.
  std::string wait_for_output(const std::string& pattern);

 private:
  std::filesystem::path output_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

// A client. Messages to send are in protobuf's text format.
class Peer {
 public:
  explicit Peer(uint16_t port);
  Peer(Peer&& other) noexcept;
  ~Peer() { hang_up(); }

  static std::string frame(const std::string& text);
  void send(const std::string& text) const { send_bytes(frame(text)); }
  // Stops early if the server has closed.
  void send_bytes(std::string_view bytes) const;
  void hang_up();

  // Nothing once the server has closed.
  std::optional<v1::ServerMessage> read();
  // These skip other messages, but keep the events.
  v1::ServerMessage next(v1::ServerMessage::BodyCase body);
  v1::Snapshot snapshot() { return next(v1::ServerMessage::kSnapshot).snapshot(); }
  v1::Event event(v1::Event::WhatCase what);
  // Also waits for the close.
  v1::Goodbye goodbye();
  // Returns once the server has queued all that was sent before.
  void sync();

  v1::CommandResult try_command(const std::string& action);
  // Throws if it fails.
  v1::CommandResult command(const std::string& action);

  v1::Welcome welcome;

 private:
  bool read_bytes(std::string& out, size_t count) const;

  int socket_ = -1;
  uint32_t commands_ = 0;
  std::vector<v1::Event> events_;
};

constexpr const char* kDirectorToken = "director-token";

// throng-server on yard.toml and free ports, once it listens.
class Server : public Process {
 public:
  explicit Server(const Words& flags = {}, Words variables = {});

  Peer connect() const { return Peer(port); }
  // Sends a Hello with these fields.
  Peer knock(const std::string& fields = "") const;
  // Also waits for the Welcome.
  Peer join(const std::string& fields = "") const;
  Peer director(const std::string& fields = "encoding: ENCODING_NONE") const;

  const uint16_t port;
};

}  // namespace throng::rig
