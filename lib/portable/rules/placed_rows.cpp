#include "portable/rules/placed_rows.h"

#include <algorithm>

namespace structlayout::portable {
namespace {

bool correspond(const Placed& a, const Placed& b) {
  return (a.member->name == b.member->name && a.member->role == b.member->role) ||
         (is_table_pointer(a.member->role) && is_table_pointer(b.member->role));
}

}  // namespace

PlacedRow row_of(const std::vector<LaidMember>& members) {
  PlacedRow row;
  for (const LaidMember& member : members) {
    if (!member.bit_field || !member.name.empty()) row.push_back({&member, member.offset});
  }
  return row;
}

std::size_t first_unlike_row(const std::vector<PlacedRow>& rows) {
  const auto unlike = std::ranges::find_if(
      rows, [&](const PlacedRow& row) { return !std::ranges::equal(row, rows.front(), correspond); });
  return unlike == rows.end() ? 0 : unlike - rows.begin();
}

void mirror_bit_fields(PlacedRow& big, PlacedRow& little) {
  for (std::size_t from = 0; from < std::min(big.size(), little.size());) {
    const Bits byte = align_down(big[from].offset, Align{});
    PlacedRow run;
    for (std::size_t i = from; i < big.size() && big[i].member->bit_field && big[i].offset >= byte &&
                               big[i].end() <= byte + Bits{8};
         ++i)
      run.insert(run.begin(), {big[i].member, byte + (byte + Bits{8} - big[i].end()), true});
    const auto same = [](const Placed& a, const Placed& b) {
      return correspond(a, b) && a.offset == b.offset && a.end() == b.end();
    };
    if (from + run.size() <= little.size() && std::equal(run.begin(), run.end(), &little[from], same))
      std::ranges::copy(run, &big[from]);
    from += std::max<std::size_t>(run.size(), 1);
  }
}

}  // namespace structlayout::portable
