#include "replication/population.h"

#include <algorithm>

#include "geometry/angle.h"

namespace throng {
namespace {

int32_t rounded(float value) { return static_cast<int32_t>(value + std::copysign(0.5F, value)); }

compact::Entity quantise(uint32_t id, Vec2 position, float heading, uint32_t health) {
  if (std::abs(heading) > kPi) heading = wrap_angle(heading);
  return {.id = id,
          .x_steps = rounded(position.x * compact::kStepsPerUnit),
          .y_steps = rounded(position.y * compact::kStepsPerUnit),
          .health = health,
          .heading_steps = static_cast<int8_t>(rounded(heading * compact::kStepsPerRadian))};
}

compact::Entity quantise(const PlayerView& player) {
  return quantise(player.id, player.position, player.heading, player.health);
}

compact::Entity quantise(const EnemyView& enemy) {
  compact::Entity entity = quantise(enemy.id, enemy.position, enemy.heading, enemy.health);
  entity.target_player_id = enemy.target_player_id;
  entity.kind = enemy.kind;
  entity.state = static_cast<uint8_t>(enemy.state);
  return entity;
}

// From the back, so that nothing is moved twice.
void merge_into(std::vector<Handle>& list, std::span<const Handle> more) {
  size_t unplaced = list.size();
  list.resize(list.size() + more.size());
  for (size_t i = more.size(); i-- > 0;) {
    for (; unplaced > 0 && list[unplaced - 1].id > more[i].id; --unplaced) {
      list[unplaced + i] = list[unplaced - 1];
    }
    list[unplaced + i] = more[i];
  }
}

}  // namespace

uint32_t Population::take_slot() {
  if (free_slots_.empty()) {
    entities_.emplace_back();
    indexes_.emplace_back();
    return static_cast<uint32_t>(entities_.size() - 1);
  }
  const uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  return slot;
}

void Population::free_slot(uint32_t slot) {
  entities_[slot].id = 0;
  free_slots_.push_back(slot);
}

template <class Exact>
void Population::update(std::span<const Exact> all) {
  slots_.swap(earlier_slots_);
  slots_.resize(all.size());
  positions_.resize(all.size());
  auto old = earlier_slots_.begin();
  const auto end = earlier_slots_.end();
  for (uint32_t i = 0; i < all.size(); ++i) {
    while (old != end && entities_[*old].id < all[i].id) free_slot(*old++);
    const uint32_t slot = old != end && entities_[*old].id == all[i].id ? *old++ : take_slot();
    entities_[slot] = quantise(all[i]);
    indexes_[slot] = i;
    slots_[i] = slot;
    positions_[i] = all[i].position;
  }
  while (old != end) free_slot(*old++);
  grid_.rebuild(positions_, slots_);
}

template void Population::update(std::span<const EnemyView>);
template void Population::update(std::span<const PlayerView>);

void Population::look(View view, std::vector<Handle>& in_view,
                      std::vector<compact::Entity>& seen) const {
  const compact::Entity* const entities = entities_.data();
  if (view.is_whole_room()) {
    in_view.resize(slots_.size());
    seen.resize(slots_.size());
    for (size_t i = 0; i < slots_.size(); ++i) {
      seen[i] = entities[slots_[i]];
      in_view[i] = {seen[i].id, slots_[i]};
    }
    return;
  }

  thread_local std::vector<uint8_t> zeros;
  if (zeros.size() < entities_.size()) zeros.resize(entities_.size());
  uint8_t* const stays = zeros.data();
  const Vec2 centre = view.centre * compact::kStepsPerUnit;
  const float reach = view.outer_radius() * compact::kStepsPerUnit;
  for (const Handle handle : in_view) __builtin_prefetch(&entities[handle.slot].y_steps);
  Handle* kept = in_view.data();
  for (const Handle handle : in_view) {
    const compact::Entity& entity = entities[handle.slot];
    const Vec2 place{static_cast<float>(entity.x_steps), static_cast<float>(entity.y_steps)};
    if (entity.id != handle.id || length_squared(place - centre) > reach * reach) continue;
    stays[handle.slot] = 1;
    *kept++ = handle;
  }
  in_view.resize(kept - in_view.data());

  thread_local std::vector<Handle> newcomers;
  newcomers.clear();
  for (const uint32_t slot : grid_.within(view, zeros)) {
    newcomers.push_back({entities[slot].id, slot});
  }
  std::ranges::sort(newcomers, {}, &Handle::id);
  merge_into(in_view, newcomers);

  seen.resize(in_view.size());
  compact::Entity* out = seen.data();
  for (const Handle handle : in_view) {
    *out++ = entities[handle.slot];
    stays[handle.slot] = 0;
  }
}

}  // namespace throng
