#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "throng/client.h"

namespace throng::v1 {
class ClientMessage;
class ServerMessage;
}  // namespace throng::v1

namespace throng::client {

struct Failure {
  Reason reason = Reason::kNone;
  std::string detail;
};

// What all the links to one server share: its addresses, whom to trust, and the event loop.
class Network {
 public:
  explicit Network(const Options& options);
  ~Network();

  // Does the work that is ready, without waiting. Returns false if `budget` ran out first.
  bool poll(std::chrono::microseconds budget);

 private:
  friend class Link;
  struct State;
  std::unique_ptr<State> state_;
};

// One connection that carries messages, over TCP or TLS. It must not outlive its Network.
class Link {
 public:
  // Called from Network::poll, for every message but a Goodbye, which becomes the failure.
  using Receiver = std::function<void(const v1::ServerMessage&)>;
  enum class Reading { kFreely, kAsAllowed };

  Link(Network& network, Receiver receiver, Reading reading = Reading::kFreely);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  // Queues a message for the next flush, or for when the connection opens.
  void send(const v1::ClientMessage& message);
  void flush();

  // For Reading::kAsAllowed, which imitates a slow line: how much more may be read now.
  void allow(size_t bytes);
  uint64_t bytes_received() const;

  // Closes the connection. Only the first failure is kept.
  void fail(Failure failure);
  const std::optional<Failure>& failure() const;

 private:
  friend class Network;
  class Connection;
  std::shared_ptr<Connection> connection_;
};

}  // namespace throng::client
