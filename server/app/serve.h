#pragma once

#include "app/flags.h"

namespace throng {

// Runs the server until a signal stops it. Throws std::runtime_error if it cannot start.
// Call it before the process has a second thread.
void serve(const ServeRequest& request);

}  // namespace throng
