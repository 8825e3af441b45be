#include <algorithm>
#include <array>

#include "compare/differ.h"
#include "model/format.h"

namespace structlayout {
namespace {

// By its name, and by having only others like it after it: E_MAX, NUM_COLORS.
bool is_sentinel(const std::vector<Slot>& all, const Slot& one) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"max", "maxval", "maxvalue", "count", "last", "lastentry", "lastone",
                                       "end", "num", "nr", "cnt", "total", "sentinel", "n"});
  const auto listed = [](const std::string& word) { return std::ranges::find(kWords, word) != kWords.end(); };
  return std::all_of(&one, all.data() + all.size(), [&](const Slot& each) {
    const std::vector<std::string> words = words_of(each.name);
    const bool forces_width = each.form == "2147483647" || each.form == "4294967295";
    return (forces_width && &each != &one) || std::ranges::any_of(words, listed);
  });
}

class EnumDiff {
 public:
  EnumDiff(Differ& differ, Differ::Pair pair) : differ_(differ), before_(pair.before), after_(pair.after) {
    for (const Slot& each : after_.members) {
      now_.emplace(each.name, &each);
      if (!differ.was_constant(each.name)) fresh_.push_back(&each);
    }
  }

  Differ::Cause run() {
    for (const Slot& was : before_.members) compare(was);
    for (const Slot* added : fresh_)
      differ_.report(Impact::compatible, "enumerator-added", after_, added->line,
                     text("`{}` added", added->name));
    if (before_.form == after_.form) return std::nullopt;
    return differ_.report(
        Impact::breaking, "enum-resized", after_, 0,
        text("its size changed from {} to {} bits", before_.form.substr(1), after_.form.substr(1)));
  }

 private:
  // Takes the new enumerator that has this value, if there is one.
  const Slot* take_fresh(const std::string& value) {
    const auto found = std::ranges::find(fresh_, value, &Slot::form);
    if (found == fresh_.end()) return nullptr;
    const Slot* taken = *found;
    fresh_.erase(found);
    return taken;
  }

  void compare(const Slot& was) {
    const auto here = now_.find(was.name);
    const std::string* value = here != now_.end() ? &here->second->form : differ_.value_after(was.name);
    const unsigned line = here != now_.end() ? here->second->line : 0;
    if (value == nullptr) {
      if (const Slot* heir = take_fresh(was.form)) {
        differ_.report(Impact::review, "enumerator-renamed", after_, heir->line,
                       text("`{}` renamed to `{}`", was.name, heir->name));
      } else {
        cause_ =
            differ_.report(Impact::breaking, "enumerator-removed", after_, 0, text("`{}` removed", was.name));
      }
      return;
    }
    if (*value == was.form) {
      cause_.reset();
      return;
    }
    const std::string moved = text("`{}` changed from {} to {}", was.name, was.form, *value);
    if (is_sentinel(before_.members, was) && !cause_) {
      differ_.report(Impact::review, "sentinel-moved", after_, line, "the sentinel " + moved);
      return;
    }
    if (const Slot* inserted = cause_ ? nullptr : take_fresh(was.form)) {
      cause_ = differ_.report(Impact::breaking, "enumerator-inserted", after_, inserted->line,
                              text("`{}` inserted before `{}`", inserted->name, was.name));
    }
    if (cause_) {
      differ_.change(*cause_).effects.push_back({moved});
    } else {
      cause_ = differ_.report(Impact::breaking, "enumerator-changed", after_, line, moved);
    }
  }

  Differ& differ_;
  const Declaration& before_;
  const Declaration& after_;
  std::unordered_map<std::string_view, const Slot*> now_;
  std::vector<const Slot*> fresh_;
  Differ::Cause cause_;  // Of the current run of renumbered enumerators.
};

}  // namespace

Differ::Cause compare_enums(Differ& differ, Differ::Pair pair) { return EnumDiff(differ, pair).run(); }

}  // namespace structlayout
