#include "net/outbox.h"

#include <algorithm>
#include <utility>

#include "proto/framing.h"
#include "throng/v1/throng.pb.h"

namespace throng {
namespace {

// Two of a director's largest frames, so that the room never waits for the next.
constexpr size_t kMostOwedBytes = size_t{8} << 20;
// About what a small message takes up once decoded and queued.
constexpr size_t kOwedOverheadBytes = 256;

}  // namespace

Outbox::Outbox(const ConnectionLimits& limits, std::string peer, std::function<void()> wake)
    : queue_limit_(limits.queued_bytes),
      trusted_queue_limit_(limits.director_queued_bytes),
      peer_(std::move(peer)),
      wake_(std::move(wake)) {}

void Outbox::send(const v1::ServerMessage& message) {
  // Serialized before the lock is taken, since the sockets' thread waits for that lock.
  if (!closing_) queue(message.SerializeAsString(), false);
}

void Outbox::send_serialized(std::string_view message) { queue(message, false); }

void Outbox::send_snapshot(std::string_view message) { queue(message, true); }

void Outbox::queue(std::string_view message, bool is_snapshot) {
  const std::lock_guard lock(mutex_);
  if (closing_) return;
  const bool in_turn = is_snapshot && !snapshot_in_flight_.exchange(true);
  if (!in_turn) {
    counted_bytes_ += kFramePrefixBytes + message.size();
    largest_bytes_ = std::max(largest_bytes_, kFramePrefixBytes + message.size());
  }
  const size_t limit = trusted_ ? trusted_queue_limit_ : queue_limit_;
  if (counted_bytes_ - largest_bytes_ > limit) {
    std::string().swap(frames_);
    close_locked(v1::GOODBYE_REASON_TOO_SLOW,
                 "over " + std::to_string(limit) + " bytes of events and replies were left unread");
    return;
  }
  append_frame(frames_, message);
  has_snapshot_ |= is_snapshot;
  if (!corked_) wake_locked();
}

void Outbox::set_corked(bool corked) {
  const std::lock_guard lock(mutex_);
  corked_ = corked;
  if (!corked && !frames_.empty()) wake_locked();
}

void Outbox::say_goodbye(v1::GoodbyeReason reason, std::string_view detail) {
  const std::lock_guard lock(mutex_);
  if (!closing_) close_locked(reason, detail);
}

void Outbox::close_locked(v1::GoodbyeReason reason, std::string_view detail) {
  farewell_ = {reason, std::string(detail)};
  v1::ServerMessage message;
  message.mutable_goodbye()->set_reason(reason);
  message.mutable_goodbye()->set_detail(farewell_.detail);
  append_frame(frames_, message);
  closing_ = true;
  wake_locked();
}

void Outbox::wake_locked() {
  if (wake_ && !woken_.exchange(true)) wake_();
}

void Outbox::owe_reply(size_t message_bytes) { owed_bytes_ += message_bytes + kOwedOverheadBytes; }

void Outbox::settle_reply(size_t message_bytes) {
  const size_t cost = message_bytes + kOwedOverheadBytes;
  const size_t before = owed_bytes_.fetch_sub(cost);
  if (before > kMostOwedBytes && before - cost <= kMostOwedBytes) {
    const std::lock_guard lock(mutex_);
    wake_locked();
  }
}

bool Outbox::owes_too_much() const { return owed_bytes_ > kMostOwedBytes; }

Outbox::Taken Outbox::take(std::string& frames) {
  const std::lock_guard lock(mutex_);
  frames.swap(frames_);
  counted_bytes_ = 0;
  largest_bytes_ = 0;
  return {.snapshot = std::exchange(has_snapshot_, false), .last = closing_};
}

void Outbox::detach() {
  const std::lock_guard lock(mutex_);
  wake_ = nullptr;
  closing_ = true;
}

}  // namespace throng
