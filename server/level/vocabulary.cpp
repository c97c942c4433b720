#include "level/vocabulary.h"

#include <algorithm>
#include <set>

#include "level/text.h"

namespace throng::levels {
namespace {

using Words = std::vector<std::string>;

// Holds each word and its plural in -s.
class WordSet {
 public:
  explicit WordSet(std::string_view text) {
    while (!text.empty()) {
      const std::string word(text.substr(0, text.find(' ')));
      words_.insert({word, word + "s"});
      text.remove_prefix(std::min(word.size() + 1, text.size()));
    }
  }
  bool has(const std::string& word) const { return words_.contains(word); }
  bool any_of(const Words& words) const {
    return std::ranges::any_of(words, [&](const std::string& word) { return has(word); });
  }
  Words removed_from(Words words) const {
    std::erase_if(words, [&](const std::string& word) { return has(word); });
    return words;
  }
  bool names(const Tags& tags) const {
    return any_of(words_of(tags.name)) ||
           std::ranges::any_of(tags.classes,
                               [&](const std::string& name) { return any_of(words_of(name)); });
  }

 private:
  std::set<std::string> words_;
};

struct Vocabulary {
  WordSet collision{
      "collision collide collider collidable collideable colliding collison colision colisiones "
      "colisao colisoes collisione collisioni kollision kollisionen collisionlayer collisionmap "
      "solid blocking blocked blocker impassable impassible unpassable unwalkable nonwalkable"};
  WordSet scenery{"wall obstacle obstruction boundary boundaries barrier block"};
  WordSet walkable{"walkable passable traversable"};
  WordSet negation{"no non not without disable disabled ignore"};
  // Whose collisions are not the level's.
  WordSet others{
      "enemy enemies monster mob npc bullet projectile camera light shadow trigger sensor event "
      "exit portal warp teleport damage attack sight sound item pickup spawn"};
  WordSet art{"top deco decor decoration decorative detail overlay torch torches"};
  // These add nothing to a name.
  WordSet filler{
      "layer tile object obj map box boxes shape rect rectangle polygon area zone body is has ge "
      "enabled left right top bottom north south east west movement full"};
  WordSet floor{
      "floor ground grass sand dirt path road carpet bridge walkable passable empty none air free "
      "open ladder stair door spawn start player exit trigger"};
  WordSet sensor{"sensor trigger"};
  WordSet actor{
      "player enemy enemies monster mob zombie npc boss spawn spawner item pickup coin health ammo "
      "potion trigger sensor exit portal warp teleport camera"};
  WordSet player{"player hero playerstart playerspawn playerspawnpoint"};
  WordSet start{"start starting startpoint startpos startposition"};
  WordSet spawn{"spawn spawner spawning spawnpoint"};
  WordSet place{
      "point position pos location marker object layer entity info initial default main one p"};
  WordSet door{"door gate"};
  WordSet route{"route patrol"};
  WordSet lure{"lure"};
  WordSet falsehood{"false no none off null"};
};

const Vocabulary& known() {
  static const Vocabulary vocabulary;
  return vocabulary;
}

WallName wall_name_of_layer(std::string_view name) {
  const Words words = words_of(name);
  if (known().others.any_of(words)) return WallName::kNone;
  if (known().negation.any_of(words)) {
    return known().walkable.any_of(words) ? WallName::kCollision : WallName::kNone;
  }
  if (known().collision.any_of(words)) return WallName::kCollision;
  return known().scenery.any_of(words) && !known().art.any_of(words) ? WallName::kScenery
                                                                     : WallName::kNone;
}

// English puts the word that matters last.
bool ends_in_wall(const Words& words) {
  return !words.empty() && !known().others.any_of(words) &&
         (known().collision.has(words.back()) || known().scenery.has(words.back()));
}

}  // namespace

WallName wall_name_of_layer(const Tags& layer) {
  WallName best = wall_name_of_layer(layer.name);
  for (const std::string& name : layer.classes) best = std::max(best, wall_name_of_layer(name));
  return best;
}

bool is_for_others(const Tags& layer) {
  const Words words = words_of(layer.name);
  if (std::ranges::count(words, "nonblocking") > 0) return true;
  return known().collision.any_of(words) && wall_name_of_layer(layer) == WallName::kNone;
}

bool names_wall(std::string_view name) {
  const Words words = known().filler.removed_from(words_of(name));
  if (words.empty() || known().negation.any_of(words)) return false;
  return ends_in_wall(words) ||
         (known().collision.has(words.front()) && !known().others.any_of(words));
}

Solidity solidity_of(const Tags& tags) {
  for (const Property& property : tags.properties) {
    const Words words = known().filler.removed_from(words_of(property.name));
    if (words.empty()) continue;
    const bool value = is_true(property.value) != known().negation.any_of(words);
    if (ends_in_wall(words)) return {&property.name, value};
    if (known().walkable.has(words.back()) && !known().others.any_of(words))
      return {&property.name, !value};
    if (words.back() == "type" && names_wall(property.value)) return {&property.name, true};
  }
  return {};
}

bool is_true(std::string_view value) {
  constexpr size_t kLongestFalsehood = 32;
  if (value.size() > kLongestFalsehood) return true;
  return !known().falsehood.has(folded(value)) && number_in(value).value_or(1) != 0;
}

bool is_floor(const Tags& value) {
  const auto is_negated = [](const std::string& name) {
    return known().negation.any_of(words_of(name));
  };
  return known().floor.names(value) && std::ranges::none_of(value.classes, is_negated);
}

bool is_overhead(const Tags& layer) {
  const Words words = known().filler.removed_from(words_of(layer.name));
  return words == Words{"overhead"} || words == Words{"above", "player"};
}

bool is_sensor(const Tags& shape) {
  const std::string* sensor = shape.property("sensor");
  return known().sensor.names(shape) || (sensor != nullptr && is_true(*sensor)) ||
         solidity_of(shape).denied();
}

bool is_actor(const Tags& object) { return known().actor.names(object); }

StartName start_name_of(std::string_view name) {
  const Words all = words_of(name);
  const Words words = known().place.removed_from(all);
  const Words subject = known().spawn.removed_from(known().start.removed_from(words));
  if (words.empty() || !known().player.removed_from(subject).empty()) return StartName::kNone;
  if (!subject.empty()) return StartName::kPlayer;
  const bool is_bare_spawn =
      all.size() == 1 && !all[0].starts_with("spawnpoint") && known().spawn.has(all[0]);
  return is_bare_spawn ? StartName::kSpawn : StartName::kStart;
}

Role role_named(std::string_view name) {
  Words words = words_of(name);
  // "door_2", "LockedDoor" and "patrol path", but not "door_key".
  if (!words.empty() && (words.back() == "path" || words.back() == "point")) words.pop_back();
  if (words.empty()) return Role::kNone;
  if (known().door.has(words.back())) return Role::kDoor;
  if (known().route.has(words.back())) return Role::kRoute;
  return known().lure.has(words.back()) ? Role::kLure : Role::kNone;
}

}  // namespace throng::levels
