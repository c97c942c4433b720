#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "net/options.h"

namespace throng {

// An IPv6 address, or an IPv4 address mapped into one.
using Address = std::array<uint8_t, 16>;

// Counts connections, in all and by where they come from.
class Occupancy {
 public:
  explicit Occupancy(const ConnectionLimits& limits)
      : most_(limits.connections), most_per_address_(limits.connections_per_address) {}

  // Counts one more, or else says why there is no room for it.
  std::optional<std::string> enter(const Address& address);
  void leave(const Address& address);
  size_t count() const { return count_; }

 private:
  size_t most_;
  size_t most_per_address_;
  size_t count_ = 0;
  std::map<Address, size_t> by_source_;
};

}  // namespace throng
