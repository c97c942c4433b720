#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "proto/compact_records.h"
#include "replication/view_grid.h"
#include "world/views.h"

namespace throng {

// An enemy or a player, and where its population keeps it.
struct Handle {
  uint32_t id = 0;
  uint32_t slot = 0;
};

// A room's enemies or its players, quantised and indexed by place. Each keeps its slot for life,
// so a client's view is brought up to date without searching or sorting what it already holds.
class Population {
 public:
  // For EnemyView and PlayerView, in order of id.
  template <class Exact>
  void update(std::span<const Exact> all);

  // Takes out of `in_view` what is gone or beyond the view's outer radius, and adds what has come
  // within its radius, keeping it in order of id. Fills `seen` to match. It may run on several
  // threads at once.
  void look(View view, std::vector<Handle>& in_view, std::vector<compact::Entity>& seen) const;

  // Its place in the list last given to `update`.
  uint32_t index_of(Handle handle) const { return indexes_[handle.slot]; }

 private:
  uint32_t take_slot();
  void free_slot(uint32_t slot);

  std::vector<uint32_t> slots_;  // In order of id.
  std::vector<uint32_t> earlier_slots_;
  std::vector<uint32_t> free_slots_;
  std::vector<compact::Entity> entities_;  // By slot. A free one has id 0.
  std::vector<uint32_t> indexes_;          // By slot.
  std::vector<Vec2> positions_;
  ViewGrid grid_;
};

}  // namespace throng
