// The Microsoft bit-field rules as GCC applies them: MinGW's default, and `ms_struct` elsewhere.
//
// A run of bit-fields with equally large types fills whole units of that size. Anything else closes
// the open unit. Unlike MSVC, GCC has no alignment that survives packing, and it honours `packed`.
#include <algorithm>

#include "layout/gcc.h"

namespace structlayout {
namespace {

// The rules by which this member may land elsewhere than Clang's ms_struct puts it.
RuleSet departures(const Frame& frame, const Member& member) {
  const Shape& type = member.shape;
  const bool packed = frame.packed || member.packed;
  RuleSet rules;
  if (!member.width) {
    const bool by_size = member.builtin_size && member.builtin_size > type.align.bits();
    rules.add_if(by_size || type.align != type.as_member || type.align != type.reported,
                 Rule::ms_type_alignment);
    return rules;
  }
  rules.add_if(frame.is_union, Rule::ms_union_bit_field);
  rules.add_if(type.align.bits() != type.size, Rule::ms_type_alignment);
  rules.add_if(member.zero_width() && !frame.is_union, Rule::ms_zero_width);
  rules.add_if(!member.zero_width() && packed && !frame.is_union, Rule::ms_packed_bit_field);
  rules.add_if(!member.zero_width() && member.declared, Rule::ms_aligned_bit_field);
  return rules;
}

}  // namespace

Placement GccAbi::place_ms(const Frame& frame, Cursor& cursor, const Member& member) const {
  const Shape& type = member.shape;
  const bool packed = frame.packed || member.packed;
  const bool after_bit_field = !cursor.unit_size.zero();
  const Wish wish =
      member.width ? wish_of_bit_field(frame, member, cursor.end) : wish_of_object(frame, member);
  const Align of_unit = packed ? Align{} : capped(type.align, frame.pack.value);

  Placement placed{
      .natural = type.align, .align = raised(of_unit, wish.align), .rules = departures(frame, member)};
  placed.cause = align_cause(frame, member, placed.align);
  if (member.width) placed.start = cursor.ms_start(member);

  // A packed bit-field never aligns the record. A `:0` does, packed or not, but only after a bit-field.
  if (!member.width || (!member.zero_width() && !packed)) cursor.raise(placed.align);
  if (member.zero_width() && after_bit_field)
    cursor.raise(raised(capped(type.align, frame.pack.value), wish.align));
  cursor.declared |= wish.declared;

  if (frame.is_union) {
    cursor.put(frame, placed, {}, member.width.value_or(type.size));
    return placed;
  }
  if (placed.start == Start::next_bit) {
    cursor.share_unit(placed, member.width.value_or(Bits{}));
    return placed;
  }

  // Whether the member's own wish needs a move is judged before the open unit is closed.
  const bool misaligned = wish.align && !wish.align->divides(cursor.end);
  // Its type's alignment counts at the start of a run, and for a `:0` that ends a run of another size.
  const bool starts_run =
      !member.width || (after_bit_field ? cursor.unit_size != type.size : !member.zero_width());
  const Bits before = cursor.end;
  cursor.close_unit();
  Bits at = misaligned ? align_up(cursor.end, *wish.align) : cursor.end;
  if (starts_run) {
    const bool same_block = !after_bit_field && wish.align < raised(traits_.biggest_align, frame.declared);
    at = round_within_block(frame, same_block ? before : at, at, of_unit);
    placed.rules.add_if(!of_unit.divides(at), Rule::rounding_within_block);
  }
  placed.rules.add_if(wish.align && !wish.align->divides(at), Rule::ms_misaligned_after_unit);

  if (member.width && !member.zero_width()) {
    cursor.open_unit(placed, at, type.size, *member.width);
  } else {
    cursor.put(frame, placed, at, member.width.value_or(type.size));
  }
  return placed;
}

}  // namespace structlayout
