#include "rooms/roster.h"

#include <algorithm>
#include <charconv>

#include "rooms/secrets.h"

namespace throng {

const Seat& Roster::add(uint32_t player_id, const Ticket& ticket, uint64_t client_id) {
  names_[player_id] = ticket.name;
  // The id in front finds the seat, so that the secret is only ever compared in constant time.
  return seats_[player_id] = {.player_id = player_id,
                              .name = ticket.name,
                              .identity = ticket.identity,
                              .resume_token = std::to_string(player_id) + "." + random_secret(),
                              .client_id = client_id};
}

void Roster::remove(uint32_t player_id) {
  expiries_.erase({seats_.at(player_id).expires, player_id});
  names_.erase(player_id);
  seats_.erase(player_id);
}

void Roster::set_absent(uint32_t player_id, double until) {
  Seat& seat = seats_.at(player_id);
  seat.client_id = 0;
  seat.expires = until;
  expiries_.emplace(until, player_id);
}

void Roster::set_present(uint32_t player_id, uint64_t client_id) {
  Seat& seat = seats_.at(player_id);
  expiries_.erase({seat.expires, player_id});
  seat.client_id = client_id;
  seat.expires = kNever;
}

const Seat* Roster::resumed_by(const Ticket& ticket) const {
  const std::string& token = ticket.resume_token;
  uint32_t player_id = 0;
  std::from_chars(token.data(), token.data() + token.size(), player_id);
  const auto found = seats_.find(player_id);
  if (found == seats_.end()) return nullptr;
  const Seat& seat = found->second;
  return same_secret(token, seat.resume_token) && ticket.identity == seat.identity ? &seat
                                                                                   : nullptr;
}

size_t Roster::absent_with(const std::string& identity) const {
  return std::ranges::count_if(seats_, [&identity](const auto& entry) {
    return entry.second.client_id == 0 && entry.second.identity == identity;
  });
}

const Seat* Roster::next_to_expire() const {
  return expiries_.empty() ? nullptr : &seats_.at(expiries_.begin()->second);
}

}  // namespace throng
