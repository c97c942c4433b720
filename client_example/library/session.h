#pragma once

#include <optional>
#include <vector>

#include "library/avatar.h"
#include "library/timeline.h"
#include "proto/compact_decoder.h"

namespace throng::v1 {
class Events;
class ServerMessage;
class Snapshot;
}  // namespace throng::v1

namespace throng::client {

// All that one connection has been told, from its Welcome on. It has no socket and no clock.
// The constructor and `hear` throw BadReply or compact::DecodeError.
struct Session {
  Session(const v1::Welcome& welcome, Avatar::Send send, double now);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Appends to `events` what the game should be told.
  void hear(const v1::ServerMessage& message, double now, std::vector<Event>& events);
  // Brings `shown` and `projectiles` to this moment.
  void show(double now);

  Room room;
  Ground ground;
  std::optional<Avatar> avatar;  // Empty for a spectator.
  Playhead playhead;
  Scene shown;
  std::vector<Projectile> projectiles;

 private:
  void hear(const v1::Snapshot& snapshot, double now);
  void hear(const v1::Events& news, std::vector<Event>& events);

  Timeline timeline_;
  compact::Decoder decoder_;
};

}  // namespace throng::client
