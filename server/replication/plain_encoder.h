#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "replication/room_frame.h"

// Enemies are written straight to bytes: building a message for each costs ten times as much.
namespace throng {

namespace v1 {
class Player;
}

// The size of what `append_plain_enemies` writes.
size_t plain_enemies_bytes(std::span<const EnemyView> enemies, std::span<const uint32_t> indexes);

// Appends the enemies at these indexes as Snapshot.enemies. `bytes` is their size.
void append_plain_enemies(std::span<const EnemyView> enemies, std::span<const uint32_t> indexes,
                          size_t bytes, std::string& out);

// The tag and length of a field that holds a message.
std::string field_header(int field_number, size_t length);

void fill(const PlayerView& player, const PlayerNames& names, v1::Player& out);

}  // namespace throng
