#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>

// The compact encoding's records, which docs/protocol.md specifies.
namespace throng::compact {

static_assert(std::endian::native == std::endian::little, "records are copied as they lie");

constexpr float kStepsPerUnit = 64;
constexpr float kStepsPerRadian = 128 / std::numbers::pi_v<float>;

// An enemy or a player as a client knows it. This is also the record of CompactList.entered.
struct Entity {
  uint32_t id = 0;
  int32_t x_steps = 0;
  int32_t y_steps = 0;
  uint32_t target_player_id = 0;
  uint32_t health = 0;
  uint16_t kind = 0;
  uint8_t state = 0;  // A v1::EnemyState, perhaps from a later version.
  int8_t heading_steps = 0;

  float x() const { return static_cast<float>(x_steps) / kStepsPerUnit; }
  float y() const { return static_cast<float>(y_steps) / kStepsPerUnit; }
  float heading() const { return static_cast<float>(heading_steps) * (1 / kStepsPerRadian); }

  friend bool operator==(const Entity&, const Entity&) = default;
};

enum class Field : uint8_t { kState = 1, kTarget, kHealth };

constexpr size_t kMoveBytes = 3;
constexpr size_t kLeapBytes = 9;
constexpr size_t kChangeBytes = 9;
constexpr size_t kLeftBytes = 4;
constexpr size_t kEnteredBytes = 24;
static_assert(sizeof(Entity) == kEnteredBytes);

template <class T>
T load(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

}  // namespace throng::compact
