// What a calling convention looks at in a record that is passed or returned by value.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "compare/surface.h"

namespace structlayout {

class Passing {
 public:
  explicit Passing(const std::vector<Declaration>& all);

  // By some function or function pointer, alone or within another record.
  bool by_value(const Declaration& record) const { return passed_.contains(record.name); }

  // Which kinds of scalar each 8 bytes hold. Conventions choose registers by that, each in its own way. Empty
  // for a record that holds only integers and pointers, or is too large for registers.
  using Mix = std::set<std::pair<std::uint64_t, std::string_view>>;
  Mix mix_of(const Declaration& record) const;

 private:
  const Declaration* held_by(const Slot& slot) const;
  void add_scalars(const Declaration& record, Bits at, Mix& mix,
                   std::set<std::pair<const Declaration*, Bits>>& seen) const;

  std::unordered_map<std::string_view, const Declaration*> records_;
  std::unordered_set<std::string_view> passed_;
};

}  // namespace structlayout
