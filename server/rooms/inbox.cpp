#include "rooms/inbox.h"

#include <utility>

namespace throng {

void Inbox::post(Input input) {
  const bool can_wait = std::holds_alternative<Move>(input.what) ||
                        std::holds_alternative<Input::Attack>(input.what) ||
                        std::holds_alternative<Input::GameData>(input.what) ||
                        std::holds_alternative<View>(input.what);
  input.from->link->owe_reply(input.bytes);
  const std::lock_guard lock(mutex_);
  inputs_.push_back(std::move(input));
  if (!can_wait || paused_) urgent_ = true;
}

void Inbox::ring() {
  if (urgent_.exchange(false)) wake_();
}

void Inbox::take(std::deque<Input>& out) {
  const std::lock_guard lock(mutex_);
  out.swap(inputs_);
  urgent_ = false;
}

bool Inbox::empty() const {
  const std::lock_guard lock(mutex_);
  return inputs_.empty();
}

void Inbox::set_paused(bool paused) {
  paused_ = paused;
  wake_();  // What was waiting for the next tick must not wait for ever.
}

RoomReport Inbox::report() const {
  const std::lock_guard lock(mutex_);
  return report_;
}

void Inbox::set_report(const RoomReport& report) {
  const std::lock_guard lock(mutex_);
  report_ = report;
}

}  // namespace throng
