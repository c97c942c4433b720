#pragma once

#include <string>
#include <string_view>

namespace throng::client {

// Text from the network, made safe for a terminal: whatever the locale cannot print, and whatever
// would move the cursor or reorder the line, becomes '?'. It is cut to `columns`.
std::string harmless(std::string_view text, int columns = 400);

// How many columns harmless text takes.
int columns_of(std::string_view text);

}  // namespace throng::client
