// A record's members as a row for each target, so that the rows can be compared column by column.
#pragma once

#include <vector>

#include "model/laid_record.h"

namespace structlayout::portable {

// A member where it really lies. On a big-endian target, bit-fields may be listed as their little-endian
// twins.
struct Placed {
  const LaidMember* member;
  Bits offset;
  bool mirrored = false;

  Bits end() const { return offset + member->size; }
};
using PlacedRow = std::vector<Placed>;

// It leaves out unnamed bit-fields.
PlacedRow row_of(const std::vector<LaidMember>& members);

// The first target whose members are not those of the first target; 0 if there is none.
std::size_t first_unlike_row(const std::vector<PlacedRow>& rows);

// Bit-fields that are declared in the opposite order within each byte lie on the same bits.
void mirror_bit_fields(PlacedRow& big, PlacedRow& little);

}  // namespace structlayout::portable
