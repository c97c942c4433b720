#pragma once

#include <string_view>

#include "program/canvas.h"

namespace throng::client {

// The whole screen, for as long as this lives.
class Terminal {
 public:
  // Keys beyond the characters.
  enum Key { kNone = -1, kUp = -2, kDown = -3, kLeft = -4, kRight = -5 };

  // Whether standard output is a terminal that can move its cursor and show colours.
  static bool is_usable();

  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  // Does not wait. It also takes up a change of size.
  int read_key();
  int columns() const;
  int rows() const;

  void draw(int row, const Canvas& canvas);
  // Makes the text harmless, cuts it at the screen's edge, and returns the column after it.
  int write(int row, int column, std::string_view text, Colour ink, Colour paper);
  void clear_row(int row, Colour paper);
  void show();
};

}  // namespace throng::client
