#include "net/occupancy.h"

#include <algorithm>

namespace throng {
namespace {

bool is_ipv4(const Address& address) {
  constexpr std::array<uint8_t, 12> kMapped = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
  return std::equal(kMapped.begin(), kMapped.end(), address.begin());
}

bool is_loopback(const Address& address) {
  constexpr Address kIpv6Loopback = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  return is_ipv4(address) ? address[12] == 127 : address == kIpv6Loopback;
}

// One IPv6 subscriber has a whole /64 to choose from.
Address source_of(Address address) {
  if (!is_ipv4(address)) std::fill(address.begin() + 8, address.end(), 0);
  return address;
}

}  // namespace

std::optional<std::string> Occupancy::enter(const Address& address) {
  if (count_ >= most_)
    return "the server has its limit of " + std::to_string(most_) + " connections";
  if (!is_loopback(address)) {
    size_t& from_there = by_source_[source_of(address)];
    if (from_there >= most_per_address_) {
      return "this address has its limit of " + std::to_string(most_per_address_) + " connections";
    }
    ++from_there;
  }
  ++count_;
  return std::nullopt;
}

void Occupancy::leave(const Address& address) {
  --count_;
  if (is_loopback(address)) return;
  const auto source = by_source_.find(source_of(address));
  if (--source->second == 0) by_source_.erase(source);
}

}  // namespace throng
