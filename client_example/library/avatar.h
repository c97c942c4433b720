#pragma once

#include <functional>
#include <vector>

#include "library/ground.h"
#include "throng/events.h"

namespace throng::v1 {
class ClientMessage;
class Correction;
class Welcome;
}  // namespace throng::v1

namespace throng::client {

// The client's own player on one connection. Whatever it is asked to do, it sends only what the
// server accepts, and no more often than the server can use it. Times are in seconds.
class Avatar {
 public:
  using Send = std::function<void(const v1::ClientMessage&)>;

  // The room and the ground must outlive it.
  Avatar(const v1::Welcome& welcome, const Room& room, const Ground& ground, Send send, double now);

  // Lets time pass: earns distance to move, and carries a dash on.
  void advance(double now);
  void move(Vec2 step);
  void face(float heading);
  bool dash(float heading);
  bool attack(uint32_t weapon, float heading, uint32_t seen_tick);
  // Sends the position, if it has changed and a move is due.
  void report();

  void obey(const v1::Correction& correction);
  void note(const Event& event);
  void set_health(uint32_t health) { self_.health = health; }
  void set_name(std::string name) { self_.name = std::move(name); }

  const Player& self() const { return self_; }
  float speed() const { return speed_; }
  uint32_t sequence() const { return sequence_; }  // Of the latest move sent.

 private:
  void slide(Vec2 step);
  void send_move(bool dash);
  bool has_news() const;

  const Room& room_;
  const Ground& ground_;
  Send send_;
  Player self_;
  float speed_;
  double now_;
  float allowance_ = 0;  // The distance that it may yet move.

  uint32_t sequence_ = 0;
  uint32_t correction_id_ = 0;
  Vec2 sent_position_;
  float sent_heading_ = 0;
  double next_report_;

  Vec2 dash_direction_;
  float dash_left_ = 0;  // A distance.
  double next_dash_;
  std::vector<double> next_attacks_;  // For each weapon.
};

}  // namespace throng::client
