// Compares the values of macros and constants. Callers have compiled in the old values, so a new value may
// break them. If an old value has passed to a sibling, built programs surely ask for something else now.
#include <algorithm>
#include <set>

#include "abi/diff/conventions.h"
#include "abi/diff/differ.h"
#include "support/format.h"
#include "support/names.h"
#include "support/strings.h"

namespace structlayout::abi {
namespace {

bool has_value(const ApiSymbol& symbol) {
  return symbol.kind == Declaration::Kind::macro || !symbol.facts.constant.empty();
}

// The same for names that differ only in their last word.
std::string family_of(const ApiSymbol& symbol) {
  const std::size_t end = symbol.name.rfind('_');
  std::vector<std::string> words = words_of(symbol.name);
  if (!words.empty()) words.pop_back();
  const std::string scope = symbol.name.substr(0, symbol.name.rfind(':') + 1);
  return end != std::string::npos && end >= scope.size() ? symbol.name.substr(0, end)
                                                         : scope + join(words, "_");
}

// The same for names that have the same first word.
std::string prefix_of(const ApiSymbol& symbol) {
  const std::vector<std::string> words = words_of(symbol.name);
  return words.size() > 1 ? words.front() : "";
}

class ValueDiff {
 public:
  explicit ValueDiff(Differ& differ) : differ_(differ) {
    for (const ApiSymbol& now : differ.after().surface.symbols) {
      if (!has_value(now)) continue;
      places_.emplace(now.name, &now);
      const std::string* was = differ.before().value_of(now.name);
      const std::string& value = now.facts.constant;
      if (!is_integer_text(value) || (was != nullptr && *was == value) || is_version(now) ||
          names_a_feature(now.name) || names_a_limit(now.name))
        continue;
      takers_.emplace(std::pair(family_of(now), value), &now);
      neighbours_.emplace(std::tuple(prefix_of(now), value, now.place), &now);
    }
    for (const ApiSymbol& was : differ.before().surface.symbols) {
      if (!has_value(was)) continue;
      const std::string& value = was.facts.constant;
      old_values_.emplace(was.name, value);
      if (!is_integer_text(value)) continue;
      if (!takers_.empty() && !names_a_limit(was.name)) families_[family_of(was)].push_back(value);
      const std::string* now = differ.after().value_of(was.name);
      if (now == nullptr || *now == value || names_a_feature(was.name) || is_part_of_version(was)) continue;
      swappers_.emplace(std::pair(prefix_of(was), *now), &was);
      given_up_.emplace(prefix_of(was), value);
    }
    std::erase_if(families_, [](const auto& family) {
      const std::set<std::string> distinct(family.second.begin(), family.second.end());
      return distinct.size() < 2 || distinct.size() != family.second.size();
    });
  }

  void compare(const ApiSymbol& before) {
    const std::string& was = before.facts.constant;
    const std::string* any_value = differ_.after().value_of(before.name);
    if (any_value == nullptr) {
      if (before.kind == Declaration::Kind::macro) report_lost_macro(before);
      return;
    }
    const ApiSymbol* heir = heir_of(before);
    const std::string& now = heir != nullptr ? heir->facts.constant : *any_value;
    if (now == was || is_reported_as_number(before)) return;

    const ApiSymbol& subject = heir != nullptr ? *heir : before;
    const std::string message = "changed" + from_to(was, now);
    const ApiSymbol* taker = taker_of(before, was, now);
    if (taker == nullptr && !is_version(before) && !names_a_limit(before.name))
      taker = neighbour_with(subject, was);
    if (taker != nullptr) {
      differ_.report(Breaks::binary, "value-taken", subject, 0,
                     text("{}, and {} now means `{}`", message, was, taker->name));
    } else if (is_version(before)) {
      differ_.report(Impact::compatible, "version-changed", subject, 0, message);
    } else {
      differ_.report(Breaks::possibly,
                     before.kind == Declaration::Kind::macro ? "macro-changed" : "constant-changed", subject,
                     0, message);
    }
  }

 private:
  // Two headers, or two configurations of a header, may each define a name. A value that none had before is
  // then the change.
  const ApiSymbol* heir_of(const ApiSymbol& before) const {
    const Declaration* partner = differ_.partner(before);
    if (partner != nullptr && partner->name != before.name) return &as_symbol(*partner);
    const ApiSymbol* heir = nullptr;
    for (auto [at, end] = places_.equal_range(before.name); at != end; ++at) {
      const ApiSymbol* each = at->second;
      const bool is_new = !old_values_.contains({each->name, each->facts.constant});
      if (is_new && (each == partner || each->place.file == before.place.file)) return each;
      if (heir == nullptr || each->facts.constant == before.facts.constant) heir = each;
    }
    return heir;
  }

  // A header that is read alone may give a macro as text, and as a number when it is read through another
  // header.
  bool is_reported_as_number(const ApiSymbol& before) const {
    const auto has_changed = [&](const Declaration* each) {
      const ApiSymbol& twin = as_symbol(*each);
      const ApiSymbol* heir = heir_of(twin);
      return twin.place.file == before.place.file && is_integer_text(twin.facts.constant) &&
             heir != nullptr && heir->facts.constant != twin.facts.constant && !is_version(twin);
    };
    return before.kind == Declaration::Kind::macro && !is_integer_text(before.facts.constant) &&
           std::ranges::any_of(differ_.before().named(before.name, before.kind), has_changed);
  }

  void report_lost_macro(const ApiSymbol& before) {
    if (!differ_.after().overloads(before.name).empty()) {
      differ_.report(Breaks::possibly, "macro-changed", before, 0,
                     "is now a function, and built callers keep the macro's old code");
    } else if (!differ_.after().named(before.name, Declaration::Kind::alias).empty()) {
      differ_.report(Impact::review, "removed", before, 0, "is now a typedef");
    } else if (before.facts.constant.empty()) {
      differ_.report(Impact::review, "removed", before, 0, "removed, but it held no value or code");
    } else {
      differ_.report(Breaks::source, "removed", before, 0, "removed");
    }
  }

  bool is_version(const ApiSymbol& symbol) const {
    return differ_.is_release_number(symbol.name, symbol.facts.constant);
  }

  // Its minor and its patch number may take each other's values by chance.
  bool is_part_of_version(const ApiSymbol& symbol) const {
    return is_version(symbol) && words_of(symbol.name).back() != "version";
  }

  // What now stands on the line before it, with its old value, has pushed it on.
  const ApiSymbol* neighbour_with(const ApiSymbol& now, const std::string& value) const {
    const auto found = neighbours_.find({prefix_of(now), value, {now.place.file, now.place.line - 1}});
    return found == neighbours_.end() || names_a_feature(now.name) ? nullptr : found->second;
  }

  const ApiSymbol* taker_of(const ApiSymbol& before, const std::string& was, const std::string& now) const {
    if (names_a_feature(before.name) || is_part_of_version(before)) return nullptr;
    const auto sibling = takers_.find({family_of(before), was});
    if (sibling != takers_.end() && !names_a_limit(before.name) && !is_version(before) &&
        families_.contains(family_of(before)))
      return sibling->second;
    // Switches of a build go between 0 and 1 by chance.
    const bool switches = (was == "0" && now == "1") || (was == "1" && now == "0");
    const auto swapper = swappers_.find({prefix_of(before), was});
    return swapper != swappers_.end() && !switches && given_up_.contains({prefix_of(before), now})
               ? swapper->second
               : nullptr;
  }

  using Key = std::pair<std::string, std::string>;  // A family or a prefix, and a value.

  Differ& differ_;
  std::multimap<std::string_view, const ApiSymbol*> places_;
  std::map<Key, const ApiSymbol*> takers_;    // New or changed, by their new values.
  std::map<Key, const ApiSymbol*> swappers_;  // Changed.
  std::set<Key> given_up_;
  std::set<std::pair<std::string_view, std::string_view>> old_values_;  // By name.
  std::map<std::tuple<std::string, std::string, Place>, const ApiSymbol*> neighbours_;
  std::map<std::string, std::vector<std::string>> families_;  // The old families that list alternatives.
};

}  // namespace

void compare_values(Differ& differ) {
  ValueDiff values(differ);
  for (const ApiSymbol& before : differ.before().surface.symbols) {
    if (has_value(before) && !differ.is_ignored(before)) values.compare(before);
  }
}

}  // namespace structlayout::abi
