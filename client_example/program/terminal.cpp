#include "program/terminal.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <unistd.h>

#include <cstdlib>

#include "program/harmless.h"

// Last, since it defines hundreds of lower-case macros.
#include <term.h>
#undef columns

namespace throng::client {
namespace {

// Long enough for the rest of an arrow key's sequence to follow its Escape, in milliseconds.
constexpr int kEscapeDelay = 50;

void use(Colour ink, Colour paper) {
  const bool rich = COLORS >= 256;
  int pair = rich ? alloc_pair(ink.rich, paper.rich) : alloc_pair(ink.basic, paper.basic);
  attr_set(A_NORMAL, 0, &pair);
}

}  // namespace

bool Terminal::is_usable() {
  int error = 0;
  if (isatty(STDOUT_FILENO) == 0 || setupterm(nullptr, STDOUT_FILENO, &error) != OK) return false;
  const bool usable = cursor_address != nullptr && max_colors >= 8;
  del_curterm(cur_term);
  return usable;
}

Terminal::Terminal() {
  initscr();
  start_color();
  cbreak();
  noecho();
  curs_set(0);
  keypad(stdscr, true);
  nodelay(stdscr, true);
  set_escdelay(kEscapeDelay);
}

Terminal::~Terminal() { endwin(); }

int Terminal::read_key() {
  switch (const int key = getch()) {
    case ERR:
      return kNone;
    case KEY_UP:
      return kUp;
    case KEY_DOWN:
      return kDown;
    case KEY_LEFT:
      return kLeft;
    case KEY_RIGHT:
      return kRight;
    default:
      return key;
  }
}

int Terminal::columns() const { return COLS; }
int Terminal::rows() const { return LINES; }

void Terminal::draw(int row, const Canvas& canvas) {
  const bool has_half_block = MB_CUR_MAX > 1;
  for (int y = 0; y + 1 < canvas.height(); y += 2) {
    move(row + y / 2, 0);
    for (int x = 0; x < canvas.width(); ++x) {
      const Colour upper = canvas.at(x, y);
      const Colour lower = canvas.at(x, y + 1);
      use(upper, lower);
      addwstr(upper == lower ? L" " : has_half_block ? L"\u2580" : L"\"");
    }
  }
}

int Terminal::write(int row, int column, std::string_view text, Colour ink, Colour paper) {
  const std::string safe = harmless(text, COLS - column);
  use(ink, paper);
  if (move(row, column) == OK) addstr(safe.c_str());
  return column + columns_of(safe);
}

void Terminal::clear_row(int row, Colour paper) {
  write(row, 0, std::string(COLS, ' '), paper, paper);
}

void Terminal::show() { refresh(); }

}  // namespace throng::client
