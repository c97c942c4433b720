#include "replication/compact_encoder.h"

#include <array>
#include <string>
#include <utility>

#include "throng/v1/throng.pb.h"

namespace throng {
namespace {

using compact::Entity;
using compact::Field;

template <class... Fields>
void append(std::string& out, Fields... fields) {
  std::array<char, (sizeof fields + ...)> record;
  char* at = record.data();
  ((std::memcpy(at, &fields, sizeof fields), at += sizeof fields), ...);
  out.append(record.data(), record.size());
}

struct Motion {
  Motion(const Entity& told, const Entity& now)
      : dx(now.x_steps - told.x_steps),
        dy(now.y_steps - told.y_steps),
        any((dx | dy | (now.heading_steps ^ told.heading_steps)) != 0) {}

  template <class Step>
  bool fits() const {
    return std::in_range<Step>(dx) && std::in_range<Step>(dy);
  }

  int32_t dx;
  int32_t dy;
  bool any;
};

bool same_details(const Entity& a, const Entity& b) {
  return a.target_player_id == b.target_player_id && a.health == b.health && a.kind == b.kind &&
         a.state == b.state;
}

// Any edit but a short move alone, which is left to the caller. Returns whether one is needed.
bool encode_rare_edit(uint32_t index, const Entity& told, const Entity& now, v1::CompactList& out) {
  if (edit_bytes(told, now, compact::kLeapBytes) == kMaxEditBytes) {
    append(*out.mutable_left(), index);
    append(*out.mutable_entered(), now);
    return false;
  }
  const auto change = [&](Field field, uint32_t from, uint32_t to) {
    if (from != to) append(*out.mutable_changes(), index, field, to);
  };
  change(Field::kState, told.state, now.state);
  change(Field::kTarget, told.target_player_id, now.target_player_id);
  change(Field::kHealth, told.health, now.health);
  const Motion motion(told, now);
  if (motion.fits<int8_t>()) return true;
  append(*out.mutable_leaps(), index, static_cast<int16_t>(motion.dx),
         static_cast<int16_t>(motion.dy), now.heading_steps);
  return false;
}

// When few have moved, naming each is cheaper than a bit for all.
void use_leaps_if_smaller(v1::CompactList& list) {
  const size_t count = list.moves().size() / compact::kMoveBytes;
  if (count * (compact::kLeapBytes - compact::kMoveBytes) > list.moved().size()) return;
  const char* move = list.moves().data();
  for (uint32_t byte = 0; byte < list.moved().size(); ++byte) {
    for (auto bits = static_cast<uint8_t>(list.moved()[byte]); bits != 0; bits &= bits - 1) {
      append(*list.mutable_leaps(), byte * 8 + std::countr_zero(bits),
             int16_t{compact::load<int8_t>(move)}, int16_t{compact::load<int8_t>(move + 1)},
             move[2]);
      move += compact::kMoveBytes;
    }
  }
  list.clear_moved();
  list.clear_moves();
}

}  // namespace

size_t edit_bytes(const Entity& told, const Entity& now, size_t move_bytes) {
  const Motion motion(told, now);
  if (told.kind != now.kind || !motion.fits<int16_t>()) return kMaxEditBytes;
  size_t bytes = 0;
  if (motion.any) bytes = motion.fits<int8_t>() ? move_bytes : compact::kLeapBytes;
  if (told.state != now.state) bytes += compact::kChangeBytes;
  if (told.target_player_id != now.target_player_id) bytes += compact::kChangeBytes;
  if (told.health != now.health) bytes += compact::kChangeBytes;
  return std::min(bytes, kMaxEditBytes);
}

void encode_edits(std::span<const Entity> told, std::span<const Entity> now, v1::CompactList& out) {
  std::string& moved = *out.mutable_moved();
  std::string& moves = *out.mutable_moves();
  moved.assign((told.size() + 7) / 8, 0);
  moves.resize(told.size() * compact::kMoveBytes);
  char* const bits = moved.data();
  char* move = moves.data();

  auto next = now.begin();
  for (uint32_t index = 0; index < told.size(); ++index) {
    const Entity& old = told[index];
    while (next != now.end() && next->id < old.id) append(*out.mutable_entered(), *next++);
    if (next == now.end() || next->id != old.id) {
      append(*out.mutable_left(), index);
      continue;
    }
    const Entity& entity = *next++;
    const Motion motion(old, entity);
    if (!same_details(old, entity) || !motion.fits<int8_t>()) [[unlikely]] {
      if (!encode_rare_edit(index, old, entity, out)) continue;
    }
    // Written whether or not it moved, since a branch on that could not be predicted.
    move[0] = static_cast<char>(motion.dx);
    move[1] = static_cast<char>(motion.dy);
    move[2] = static_cast<char>(entity.heading_steps);
    move += compact::kMoveBytes * static_cast<size_t>(motion.any);
    bits[index / 8] = static_cast<char>(bits[index / 8] | (int{motion.any} << (index % 8)));
  }
  while (next != now.end()) append(*out.mutable_entered(), *next++);

  moves.resize(move - moves.data());
  moved.resize(moved.find_last_not_of('\0') + 1);
  use_leaps_if_smaller(out);
}

}  // namespace throng
