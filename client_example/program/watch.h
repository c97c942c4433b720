#pragma once

#include <atomic>

#include "throng/client.h"

namespace throng::client {

// Shows the room in the terminal until the user quits, `stop` is set or the server is gone for
// good. Without a terminal it prints a line a second. Returns an exit code.
int run_watch(Options options, const std::string& caption, const std::atomic<bool>& stop);

}  // namespace throng::client
