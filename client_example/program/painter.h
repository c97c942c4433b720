#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/canvas.h"
#include "throng/client.h"

namespace throng::client {

// Paints a client's room: the level, the horde, the players and the fight.
class Painter {
 public:
  struct Legend {
    std::string name;
    Colour colour;
  };

  // Call after each Client::update.
  void follow_events(const Client& client, float seconds);
  Canvas paint(const Client& client, int width, int height, Camera camera);

  // Enemies are coloured by kind, or else by state.
  void switch_colours() { by_state_ = !by_state_; }
  std::vector<Legend> legend(const Room& room) const;
  static Colour colour_of(const Player& player);

 private:
  // A shot's trace or a death's stain, for a moment.
  struct Flash {
    Vec2 from;
    Vec2 to;
    bool is_shot = false;
    float seconds_left = 0;
  };

  void add_shot(const Shot& shot, const Room& room);
  Colour colour_of(const Enemy& enemy) const;

  std::optional<Canvas> backdrop_;  // The level, kept until the view or a door changes.
  std::vector<Flash> flashes_;
  bool by_state_ = false;
};

}  // namespace throng::client
