#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

namespace throng {

// Thrown by a command that cannot be carried out, before it has changed anything.
class BadCommand : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Each of these throws BadCommand, with `what` in its reason.
void require_at_most(size_t count, size_t limit, const char* what);
void require_from_zero_to(double value, double limit, const char* what);
[[noreturn]] void refuse_unknown(const char* what, std::string_view name);

}  // namespace throng
