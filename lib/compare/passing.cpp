#include "compare/passing.h"

#include <algorithm>

#include "compare/representation.h"

namespace structlayout {
namespace {

constexpr Bits kLargestInRegisters{512};  // Four 16-byte vectors, on ARM64.
constexpr std::string_view kInteger = "integer";

std::string_view kind_of(std::string_view form) {
  form = element_form(form);
  return form.starts_with('f') || form.starts_with('<') || form.starts_with("c(") ? form : kInteger;
}

}  // namespace

Passing::Passing(const std::vector<Declaration>& all) {
  std::vector<std::string_view> left;
  for (const Declaration& each : all) {
    if (each.is_record()) records_.emplace(each.name, &each);
    std::ranges::copy(passed_names(each.form), std::back_inserter(left));
    for (const Slot& slot : each.members)
      std::ranges::copy(passed_names(slot.form), std::back_inserter(left));
  }
  while (!left.empty()) {
    const auto found = records_.find(left.back());
    left.pop_back();
    if (found == records_.end() || !passed_.insert(found->first).second) continue;
    for (const Slot& slot : found->second->members) left.push_back(held_name(slot.form));
  }
}

const Declaration* Passing::held_by(const Slot& slot) const {
  const auto found = records_.find(held_name(slot.form));
  return found == records_.end() ? nullptr : found->second;
}

void Passing::add_scalars(const Declaration& record, Bits at, Mix& mix,
                          std::set<std::pair<const Declaration*, Bits>>& seen) const {
  if (at >= kLargestInRegisters || !seen.emplace(&record, at).second) return;
  for (const Slot& slot : record.members) {
    const Declaration* inner = held_by(slot);
    const Bits end = std::min(at + slot.end(), kLargestInRegisters);
    const Bits step = inner != nullptr ? std::max(inner->size, Bits{8}) : Bits{8};
    for (Bits here = at + slot.offset; here < end; here += step) {
      if (inner != nullptr) {
        add_scalars(*inner, here, mix, seen);
      } else {
        mix.emplace(here.count / 64, kind_of(slot.form));
      }
    }
  }
}

Passing::Mix Passing::mix_of(const Declaration& record) const {
  Mix mix;
  std::set<std::pair<const Declaration*, Bits>> seen;
  if (record.size <= kLargestInRegisters) add_scalars(record, {}, mix, seen);
  const bool integers = std::ranges::all_of(mix, [](const auto& each) { return each.second == kInteger; });
  return integers ? Mix{} : mix;
}

}  // namespace structlayout
