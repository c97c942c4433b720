#pragma once

#include <cstddef>
#include <span>

#include "proto/compact_records.h"

namespace throng {

namespace v1 {
class CompactList;
}

// The most that one entry can cost. Beyond it, the entry leaves and enters again.
constexpr size_t kMaxEditBytes = compact::kLeftBytes + compact::kEnteredBytes;

// The bytes of the records that bring one entry up to date, where a short move costs `move_bytes`.
size_t edit_bytes(const compact::Entity& told, const compact::Entity& now, size_t move_bytes);

// Writes the edits that turn one list into the other. Both are in order of id.
void encode_edits(std::span<const compact::Entity> told, std::span<const compact::Entity> now,
                  v1::CompactList& out);

}  // namespace throng
