#pragma once

#include <string>
#include <string_view>

namespace throng {

// Takes a time that tells nothing of where the two differ.
bool same_secret(std::string_view a, std::string_view b);

// 128 unguessable bits, in hexadecimal.
std::string random_secret();

}  // namespace throng
