#pragma once

#include <string>

#include "throng/client.h"

namespace throng::client {

// The join token that a game's backend would give this client. Throws std::runtime_error.
std::string mint_token(const std::string& secret, const Options& client, double lifetime_seconds);

}  // namespace throng::client
