#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "proto/compact_records.h"

namespace throng::v1 {
class CompactSnapshot;
}

namespace throng::compact {

// Twice what a room can hold, so that a hostile server cannot use up a client's memory.
constexpr size_t kMaxListLength = 4'000'000;
constexpr size_t kMaxNames = 65'536;
constexpr size_t kMaxNameBytes = 1'024;

class DecodeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What one connection has been told. Give it every compact snapshot in order, and start a new
// decoder with each new connection.
class Decoder {
 public:
  // Throws DecodeError on malformed records. The lists are then safe to read but no longer match
  // the server's, so close the connection.
  void apply(const v1::CompactSnapshot& snapshot);

  // In order of id, and valid until the next `apply`.
  std::span<const Entity> enemies() const { return enemies_; }
  std::span<const Entity> players() const { return players_; }

  // Empty for a player that has not been in view.
  std::string_view name(uint32_t player_id) const;

 private:
  std::vector<Entity> enemies_;
  std::vector<Entity> players_;
  std::unordered_map<uint32_t, std::string> names_;
};

}  // namespace throng::compact
