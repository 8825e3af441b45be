#include "compare/change.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace structlayout {
namespace {

void add_targets(std::vector<std::string>& to, const std::vector<std::string>& more) {
  for (const std::string& target : more) {
    if (std::ranges::find(to, target) == to.end()) to.push_back(target);
  }
}

}  // namespace

const char* to_string(Impact impact) {
  static constexpr std::array kNames{"breaking", "review", "compatible"};
  return kNames.at(static_cast<std::size_t>(impact));
}

Changes merged(Changes changes) {
  Changes out;
  std::map<std::tuple<Impact, std::string, std::string, std::string>, std::size_t> known;
  std::map<std::pair<std::size_t, std::string>, std::size_t> known_effects;
  for (Change& change : changes) {
    const auto [found, added] =
        known.try_emplace({change.impact, change.title, change.place.file, change.message}, out.size());
    const std::vector<Effect> effects = std::exchange(change.effects, {});
    const std::vector<std::string> targets = change.targets;
    if (added) out.push_back(std::move(change));
    Change& into = out[found->second];
    add_targets(into.targets, targets);
    for (const Effect& effect : effects) {
      const auto [at, fresh] = known_effects.try_emplace({found->second, effect.text}, into.effects.size());
      if (fresh) into.effects.push_back({effect.text});
      add_targets(into.effects[at->second].targets, effect.targets.empty() ? targets : effect.targets);
    }
  }
  std::ranges::stable_sort(out, {},
                           [](const Change& change) { return std::tie(change.impact, change.place); });
  return out;
}

bool any_at(const Changes& changes, Impact level) {
  return std::ranges::any_of(changes, [&](const Change& change) { return change.impact <= level; });
}

}  // namespace structlayout
