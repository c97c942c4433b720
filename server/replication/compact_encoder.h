#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "proto/compact_records.h"

namespace throng {

// A CompactList whose memory can be reused, as a message's cannot.
struct Edits {
  // Appends it as this field of a CompactSnapshot, unless it is empty.
  void append_as(int field_number, std::string& out) const;

  std::string moved, moves, leaps, changes, left, entered;
};

// The most that one entry can cost. Beyond it, the entry leaves and enters again.
constexpr size_t kMaxEditBytes = compact::kLeftBytes + compact::kEnteredBytes;

// The bytes of the records that bring one entry up to date, where a short move costs `move_bytes`.
size_t edit_bytes(const compact::Entity& told, const compact::Entity& now, size_t move_bytes);

// Replaces `out` with the edits that turn one list into the other. Both are in order of id.
void encode_edits(std::span<const compact::Entity> told, std::span<const compact::Entity> now,
                  Edits& out);

}  // namespace throng
