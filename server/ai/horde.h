#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ai/kind.h"
#include "ai/mind.h"
#include "physics/bodies.h"
#include "physics/workers.h"

namespace throng {

// What an enemy has decided to do with its legs. Routing and steering carry it out.
enum class Drive : uint8_t {
  kStand,
  kFollowNearest,  // Routing keeps `target` at the nearest by walking distance, or at kNoTarget.
  kFollowTarget,   // Routing leads it to `target`, round walls.
  kGoTo,           // Routing leads its centre to `goal`, round walls.
  kFace,           // It turns to `goal` on the spot.
};

// Every enemy, as columns that share an index. An index holds until the next `remove` or `reorder`;
// an id holds for life.
class Horde : public Bodies {
 public:
  // `remembered_ticks` is how far back `position_ago` reaches.
  explicit Horde(uint32_t remembered_ticks = 0);

  // Gives it the next id, full health and pace, and Drive::kFollowNearest. Returns its index.
  size_t add(uint8_t kind_index, const EnemyKind& of_kind, Vec2 at, Vec2 facing);
  // The last enemy takes its index.
  void remove(size_t i);
  // Ids go on rising.
  void clear();

  std::optional<size_t> find(uint32_t enemy_id) const;
  // Calls visit(index) in order of id.
  template <class Visit>
  void for_each_by_id(Visit&& visit) const {
    for (const Entry& entry : by_id_) {
      if (entry.index != kGone) visit(size_t{entry.index});
    }
  }

  Vec2 facing(size_t i) const { return {facing_x[i], facing_y[i]}; }
  // Where it was that many ticks ago, or where it was spawned. 0 is the present.
  Vec2 position_ago(size_t i, uint32_t ticks) const;

  // Orders. Repeating one is cheap, and several threads may give them to different enemies.
  void stand(size_t i);
  void follow_nearest(size_t i);
  void follow(size_t i, TargetSlot slot);
  void go_to(size_t i, Vec2 point);
  void face(size_t i, Vec2 point);
  // For that many ticks it moves at this velocity instead of walking. 0 ticks ends a push.
  void push(size_t i, Vec2 velocity, uint32_t ticks);
  bool is_pushed(size_t i) const { return pushes[i].ticks > 0; }

  // Moves it at once, to a place on open ground.
  void place(size_t i, Vec2 at);
  // Call when targets have left: whoever had one of them has kNoTarget.
  void forget_absent(const Targets& targets);

  // Puts the enemy of index order[i] at index i.
  void reorder(std::span<const uint32_t> order, const Workers& workers);
  // Call once a tick, before anybody moves.
  void remember_positions();
  // Whether anything above has changed an enemy since the last call.
  bool take_disturbance() { return disturbed_.exchange(false, std::memory_order_relaxed); }

  std::vector<uint32_t> health;
  std::vector<EnemyState> state;   // Routing keeps kIdle and kChase right under kFollowNearest.
  std::vector<TargetSlot> target;  // Under kStand, kGoTo and kFace it is only shown to clients.
  std::vector<Drive> drive;
  std::vector<Vec2> goal;
  std::vector<float> pace;  // A factor on its kind's speed.
  std::vector<float> facing_x, facing_y;
  std::vector<Mind> mind;

  struct Push {
    Vec2 velocity;
    uint32_t ticks = 0;
  };
  std::vector<Push> pushes;

  // What routing hands to steering: head for `aim`, and stop `stop_short` of it.
  static constexpr float kPassThrough = -1;  // For a waypoint.
  static constexpr float kOnlyTurn = 1e8F;
  static constexpr float kHold = 1e9F;         // Neither walk nor turn.
  static constexpr int32_t kRouteAtOnce = -1;  // A `route_wait` that has not merely run out.
  void aim_at(size_t i, Vec2 point, float stop, float beyond) {
    aim_x[i] = point.x;
    aim_y[i] = point.y;
    stop_short[i] = stop;
    way_beyond[i] = beyond;
    aim_slot[i] = 0;
  }
  void hold(size_t i) { aim_at(i, position(i), kHold, 0); }
  std::vector<float> aim_x, aim_y, stop_short, way_beyond;
  std::vector<int32_t> aim_slot;    // A TargetSlot plus 1, if the aim moves with a target. Or 0.
  std::vector<int32_t> route_wait;  // Ticks until routing looks at it again.

  // Steering's memory of the crowd. See ai/steering.h.
  std::vector<float> throttle, flow, sidestep;
  std::vector<float> keep_right;  // For this many more ticks.

 private:
  struct Entry {
    uint32_t id;
    uint32_t index;
  };
  static constexpr uint32_t kGone = 0xffffffff;

  template <class Visit>
  void for_each_column(Visit&& visit);
  void reroute(size_t i);
  void disturb();

  uint32_t next_id_ = 1;
  std::vector<Entry> by_id_;
  std::vector<uint32_t> entry_;          // A column: each enemy's place in `by_id_`.
  std::vector<std::vector<Vec2>> past_;  // A ring of columns.
  size_t newest_past_ = 0;
  std::vector<std::byte> scratch_;
  std::atomic<bool> disturbed_ = false;
};

}  // namespace throng
