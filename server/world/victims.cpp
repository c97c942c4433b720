#include "world/victims.h"

#include <algorithm>
#include <tuple>

namespace throng {
namespace {

// In units. A long path is searched piece by piece, since the box of a slanted one is mostly miss.
constexpr float kPieceLength = 8;
// In units. An enemy that has gone further than this since the tick aimed at may be missed.
constexpr float kMaxDrift = 16;
// In units a second. What the crowd's pushes may add to an enemy's own speed.
constexpr float kJostleSpeed = 3;

}  // namespace

uint32_t rewind_ticks(const Rules& rules) {
  return rules.weapons.empty() ? 0 : whole_ticks(rules.max_rewind, rules.tick_rate);
}

std::optional<float> Path::meets(Vec2 point, float reach) const {
  const Vec2 offset = point - from;
  const float aside = cross(direction, offset);
  if (std::abs(aside) > reach) return std::nullopt;
  const float abreast = dot(direction, offset);
  const float half_chord = std::sqrt(reach * reach - aside * aside);
  if (abreast + half_chord <= 0 || abreast - half_chord > length) return std::nullopt;
  return std::max(abreast - half_chord, 0.0F);
}

Path Path::up_to_wall(const Terrain& terrain) const {
  return {from, direction, length * terrain.walls().sweep(from, at(length), 0)};
}

VictimFinder::VictimFinder(const Rules& rules, const Terrain& terrain, const Horde& horde,
                           const Crowd& crowd, const uint32_t& tick)
    : rules_(rules),
      terrain_(terrain),
      horde_(horde),
      crowd_(crowd),
      tick_(tick),
      rewind_ticks_(rewind_ticks(rules)) {
  for (const EnemyKind& kind : rules.kinds) {
    const auto rush = kind.follow.behaviour->top_speed;
    top_speed_ = std::max({top_speed_, kind.speed, rush != nullptr ? rush(kind.follow.values) : 0});
  }
}

std::span<const Victim> VictimFinder::along(const Path& path, float radius, uint32_t ago,
                                            size_t most, std::span<const uint32_t> spared_ids) {
  victims_.clear();
  const float margin = radius + drift(ago);
  for (int piece = 0; piece * kPieceLength <= path.length && victims_.size() < most; ++piece) {
    const float start = piece * kPieceLength;
    const float end = start + kPieceLength;
    near_.clear();
    crowd_.find_near(
        Rect::spanning(path.at(start), path.at(std::min(end, path.length))).grown(margin), near_);
    for (const uint32_t i : near_) {
      const float aside = std::abs(cross(path.direction, horde_.position(i) - path.from));
      if (aside > margin + radius_of(i) || horde_.health[i] == 0) continue;
      const Vec2 stood = horde_.position_ago(i, ago);
      const auto met = path.meets(stood, radius + radius_of(i));
      if (!met || *met < start || *met >= end) continue;
      if (std::ranges::find(spared_ids, horde_.id[i]) != spared_ids.end()) continue;
      // The edge of a wide projectile may be on the far side of a thin wall.
      if (radius > 0 && !terrain_.is_clear(path.at(*met), stood, 0)) continue;
      victims_.push_back({*met, i, path.direction});
    }
  }
  sort_victims();
  return std::span(victims_).first(std::min(most, victims_.size()));
}

std::span<const Victim> VictimFinder::in_cone(const Path& axis, float angle, uint32_t ago) {
  victims_.clear();
  near_.clear();
  crowd_.find_near(Rect::around(axis.from, axis.length + drift(ago)), near_);
  const Vec2 half = direction_of(angle / 2);
  const Path left{axis.from, rotated(axis.direction, half), axis.length};
  const Path right{axis.from, rotated(axis.direction, {half.x, -half.y}), axis.length};
  for (const uint32_t i : near_) {
    if (horde_.health[i] == 0) continue;
    const Vec2 stood = horde_.position_ago(i, ago);
    const float radius = radius_of(i);
    const float gap = distance(stood, axis.from);
    if (gap > axis.length + radius) continue;
    const Vec2 away = normalised(stood - axis.from, axis.direction);
    const bool inside = angle >= 2 * kPi || dot(away, axis.direction) >= half.x;
    if (!inside && !left.meets(stood, radius) && !right.meets(stood, radius)) continue;
    if (terrain_.is_clear(axis.from, stood, 0)) victims_.push_back({gap, i, away});
  }
  sort_victims();
  return victims_;
}

void VictimFinder::note_push(float speed, uint32_t ticks) {
  push_speed_.note(speed, tick_, ticks + rewind_ticks_);
  push_distance_.note(speed * ticks / rules_.tick_rate, tick_, ticks + rewind_ticks_);
}

// The crowd knows only where enemies are now, so a search of the past is wider by this much.
float VictimFinder::drift(uint32_t ago) const {
  const float seconds = static_cast<float>(ago) / rules_.tick_rate;
  // Twice the distance, since one push may follow another.
  const float pushed = std::min(push_speed_.at(tick_) * seconds, 2 * push_distance_.at(tick_));
  return std::min((top_speed_ + kJostleSpeed) * seconds + pushed, kMaxDrift);
}

void VictimFinder::sort_victims() {
  std::ranges::sort(victims_, [&](const Victim& a, const Victim& b) {
    return std::tie(a.distance, horde_.id[a.index]) < std::tie(b.distance, horde_.id[b.index]);
  });
}

}  // namespace throng
