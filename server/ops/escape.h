#pragma once

#include <string>
#include <string_view>

namespace throng {

// Valid UTF-8 on one line, with nothing that a terminal obeys or that reorders text.
std::string escape_for_terminal(std::string_view text);

// The same, fit to stand between the quotes of a JSON string.
std::string escape_for_json(std::string_view text);

}  // namespace throng
