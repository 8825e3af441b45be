// The comparison on one target. diff.cpp pairs the declarations and compares symbols, diff_records.cpp
// records, and diff_enums.cpp enumerators.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "compare/diff.h"
#include "compare/passing.h"
#include "compare/representation.h"

namespace structlayout {

class Differ {
 public:
  Differ(const Surface& before, const Surface& after, const Policy& policy);
  Changes run();

  struct Pair {
    const Declaration& before;
    const Declaration& after;
  };
  using Cause = std::optional<std::size_t>;  // A breaking change, by its index.

  // For what compares one pair.
  std::size_t report(Impact impact, const char* code, const Declaration& subject, unsigned line,
                     std::string message);
  Change& change(std::size_t index) { return changes_[index]; }
  Likeness likeness_of(std::string_view before, std::string_view after);
  // The change elsewhere that accounts for a difference between two uses of a type, or within it.
  Cause inherited(const Slot& before, const Slot& after);
  bool is_extensible(const Declaration& record) const;
  bool is_passed(const Declaration& before) const { return before_.passing.by_value(before); }
  bool mixes_differently(Pair pair) const {
    return before_.passing.mix_of(pair.before) != after_.passing.mix_of(pair.after);
  }
  // An enumerator or macro of this name, on the new or the old side.
  const std::string* value_after(const std::string& name) const;
  bool was_constant(const std::string& name) const { return before_.values.contains(name); }

 private:
  struct Side {
    explicit Side(const Surface& surface);
    std::vector<const Declaration*> named(std::string_view name, const Declaration& like) const;

    const std::vector<Declaration>& all;
    Passing passing;
    std::unordered_multimap<std::string_view, const Declaration*> by_name;  // Also by typedef and enumerator.
    std::unordered_map<std::string_view, const std::string*> values;
  };

  const Declaration* partner_of(const Declaration& before) const;
  void pair_up();
  Cause compare(const Declaration& before);
  Cause compare(Pair pair);
  Cause compare_symbols(Pair pair);
  void compare_macro(const Declaration& before);
  void report_missing(const Declaration& before);
  Likeness judge_records(std::string_view before, std::string_view after, bool pointed_to);
  bool is_ignored(const Declaration& declaration) const;

  Side before_;
  Side after_;
  const Policy& policy_;
  std::unordered_map<const Declaration*, const Declaration*> partners_;  // From old to new.
  std::unordered_set<const Declaration*> taken_;                         // The new ones that have a partner.
  std::unordered_map<const Declaration*, Cause> compared_;
  std::map<std::pair<const Declaration*, const Declaration*>, Likeness> judged_;
  unsigned depth_ = 0;
  Changes changes_;
};

// Each returns the change that those who use the type should be listed under, if it broke.
Differ::Cause compare_records(Differ& differ, Differ::Pair pair);
Differ::Cause compare_enums(Differ& differ, Differ::Pair pair);

// "from `int` to `float`", by representation where the spelling is the same.
std::string retyping(const Slot& before, const Slot& after);
// The words of a name, in lower case: "dwReserved1" has dw and reserved.
std::vector<std::string> words_of(std::string_view name);

}  // namespace structlayout
