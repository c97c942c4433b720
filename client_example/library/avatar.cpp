#include "library/avatar.h"

#include <algorithm>

#include "library/messages.h"
#include "throng/v1/throng.pb.h"

namespace throng::client {
namespace {

// Seconds of unused speed that are kept, for a long frame. The server keeps about one second, and
// the rest of that is for the network's delays.
constexpr float kMaxAllowanceSeconds = 0.25F;
// Of moves, and of each weapon's attacks: well inside the server's 300 messages a second.
constexpr uint32_t kMaxSendRate = 60;
// The share of the body that must clear the walls on the line between two moves.
constexpr float kCoreShare = 0.85F;
// Bounds the work of one slide, whatever the speed and the radius.
constexpr float kMaxSlideParts = 256;

}  // namespace

Avatar::Avatar(const v1::Welcome& welcome, const Room& room, const Ground& ground, Send send,
               double now)
    : room_(room),
      ground_(ground),
      send_(std::move(send)),
      self_{.id = welcome.player_id(),
            .position = read(welcome.position()),
            .health = welcome.player_health()},
      speed_(read_size(welcome.player_speed())),
      now_(now),
      sent_position_(self_.position),
      next_report_(now),
      next_dash_(now),
      next_attacks_(room.weapons.size(), now) {}

void Avatar::advance(double now) {
  const auto seconds = static_cast<float>(now - now_);
  now_ = now;
  allowance_ = std::min(allowance_ + speed_ * seconds, speed_ * kMaxAllowanceSeconds);

  // After a stall, the rest of a dash would reach the server too late to count as one.
  if (seconds > kMaxAllowanceSeconds || self_.health == 0) dash_left_ = 0;
  if (dash_left_ > 0) {
    const float share = seconds < room_.dash.seconds ? seconds / room_.dash.seconds : 1;
    const float distance = std::min(dash_left_, room_.dash.distance * share);
    dash_left_ -= distance;
    slide(dash_direction_ * distance);
  }
}

void Avatar::move(Vec2 step) {
  const float wanted = std::hypot(step.x, step.y);
  const float distance = std::min(wanted, allowance_);
  if (self_.health == 0 || !std::isfinite(wanted) || distance <= 0) return;
  allowance_ -= distance;
  slide(step * (distance / wanted));
}

// The server sees only the straight line from one move to the next, and that must cross no wall.
// A slide no longer than the radius cannot; between those, a move is sent before a corner hides
// the last one.
void Avatar::slide(Vec2 step) {
  const float radius = room_.player_radius;
  const float distance = length(step);
  const int parts =
      static_cast<int>(distance < radius * kMaxSlideParts ? 1 + distance / radius : kMaxSlideParts);
  for (int part = 0; part < parts; ++part) {
    const Vec2 next = ground_.slide(self_.position, step * (1.0F / parts), radius);
    if (self_.position != sent_position_ &&
        ground_.sweep(sent_position_, next, radius * kCoreShare) < 1) {
      send_move(false);
    }
    self_.position = next;
  }
}

void Avatar::face(float heading) {
  if (self_.health > 0 && std::isfinite(heading)) self_.heading = heading_of(direction_of(heading));
}

bool Avatar::dash(float heading) {
  if (room_.dash.distance == 0 || self_.health == 0 || !std::isfinite(heading) ||
      now_ < next_dash_) {
    return false;
  }
  next_dash_ = now_ + std::max(room_.dash.cooldown, room_.dash.seconds);
  dash_direction_ = direction_of(heading);
  dash_left_ = room_.dash.distance;
  send_move(true);
  return true;
}

bool Avatar::attack(uint32_t weapon, float heading, uint32_t seen_tick) {
  if (weapon >= next_attacks_.size() || self_.health == 0 || !std::isfinite(heading) ||
      now_ < next_attacks_[weapon]) {
    return false;
  }
  next_attacks_[weapon] =
      now_ + std::max(double{room_.weapons[weapon].cooldown}, 1.0 / kMaxSendRate);
  if (has_news()) send_move(false);  // The attack starts from the latest move.

  v1::ClientMessage message;
  v1::Attack& attack = *message.mutable_attack();
  attack.set_weapon(weapon);
  attack.set_heading(heading_of(direction_of(heading)));
  attack.set_tick(seen_tick);
  send_(message);
  return true;
}

void Avatar::report() {
  if (has_news() && now_ >= next_report_) send_move(false);
}

bool Avatar::has_news() const {
  return self_.health > 0 && (self_.position != sent_position_ || self_.heading != sent_heading_);
}

void Avatar::send_move(bool dash) {
  v1::ClientMessage message;
  v1::Move& move = *message.mutable_move();
  move.set_sequence(++sequence_);
  move.mutable_position()->set_x(self_.position.x);
  move.mutable_position()->set_y(self_.position.y);
  move.set_heading(self_.heading);
  move.set_correction_id(correction_id_);
  move.set_dash(dash);
  send_(message);

  sent_position_ = self_.position;
  sent_heading_ = self_.heading;
  // Counted from when this one was due, so that uneven frames do not lower the rate.
  const double period = 1.0 / std::min(room_.tick_rate, kMaxSendRate);
  next_report_ = std::clamp(next_report_, now_ - period / 2, now_) + period;
}

void Avatar::obey(const v1::Correction& correction) {
  self_.position = sent_position_ = read(correction.position());
  correction_id_ = correction.id();
  allowance_ = 0;
  dash_left_ = 0;
}

void Avatar::note(const Event& event) {
  if (const auto* hit = std::get_if<Hit>(&event.what)) {
    if (hit->victim.player_id == self_.id) self_.health = hit->health;
  } else if (const auto* respawn = std::get_if<Respawn>(&event.what)) {
    if (respawn->player_id == self_.id) self_.health = respawn->health;
  } else if (const auto* change = std::get_if<SpeedChange>(&event.what)) {
    if (change->player_id != self_.id) return;
    speed_ = change->speed;
    allowance_ = std::min(allowance_, speed_ * kMaxAllowanceSeconds);
  }
}

}  // namespace throng::client
