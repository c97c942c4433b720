#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>

#include "net/options.h"
#include "proto/link.h"

namespace throng {

// The part of a connection that rooms touch: a queue of frames, and the settings that they may
// change. It is all that the sockets' thread shares with the others.
class Outbox final : public Link {
 public:
  struct Farewell {
    v1::GoodbyeReason reason{};
    std::string detail;
  };

  struct Taken {
    bool snapshot = false;
    bool last = false;  // Nothing will follow.
  };

  // `wake` is called from any thread when there is something to attend to, once for each attend().
  Outbox(const ConnectionLimits& limits, std::string peer, std::function<void()> wake);

  void send(const v1::ServerMessage& message) override;
  void send_serialized(std::string_view message) override;
  bool ready_for_snapshot() const override { return !snapshot_in_flight_ && !closing_; }
  void send_snapshot(std::string_view message) override;
  void set_corked(bool corked) override;
  void say_goodbye(v1::GoodbyeReason reason, std::string_view detail) override;
  void trust() override { trusted_ = true; }
  void set_rate_limited(bool limited) override { rate_limited_ = limited; }
  void owe_reply(size_t message_bytes) override;
  void settle_reply(size_t message_bytes) override;
  const std::string& peer() const override { return peer_; }

  // The rest is for the sockets' thread.

  void attend() { woken_ = false; }
  Taken take(std::string& frames);  // Swaps the queue with `frames`, which must be empty.
  void snapshot_left() { snapshot_in_flight_ = false; }
  void detach();  // Closes with no Goodbye. After it, `wake` is never called.

  bool closing() const { return closing_; }
  const Farewell& farewell() const { return farewell_; }  // Once closing.
  bool trusted() const { return trusted_; }
  bool rate_limited() const { return rate_limited_ && !trusted_; }
  bool owes_reply() const { return owed_bytes_ > 0; }
  bool owes_too_much() const;

 private:
  void queue(std::string_view message, bool is_snapshot);
  void close_locked(v1::GoodbyeReason reason, std::string_view detail);
  void wake_locked();

  const size_t queue_limit_;
  const size_t trusted_queue_limit_;
  const std::string peer_;

  std::atomic<bool> closing_ = false;
  std::atomic<bool> woken_ = false;
  std::atomic<bool> snapshot_in_flight_ = false;
  std::atomic<bool> trusted_ = false;
  std::atomic<bool> rate_limited_ = true;
  std::atomic<size_t> owed_bytes_ = 0;

  std::mutex mutex_;
  std::function<void()> wake_;
  std::string frames_;
  size_t counted_bytes_ = 0;  // Of `frames_`: all but a snapshot that was sent in its turn.
  size_t largest_bytes_ = 0;
  bool has_snapshot_ = false;
  bool corked_ = false;
  Farewell farewell_;
};

}  // namespace throng
