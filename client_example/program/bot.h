#pragma once

#include <atomic>

#include "throng/client.h"

namespace throng::client {

// Plays until `stop` is set or the server is gone for good. Returns an exit code.
int run_bot(const Options& options, const std::atomic<bool>& stop);

}  // namespace throng::client
