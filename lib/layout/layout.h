// The engine's answers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "layout/rules.h"
#include "model/unit.h"

namespace structlayout {

// Why a member has the alignment that it has.
enum class AlignCause : std::uint8_t {
  type,      // Its type's, capped by any pack value.
  packed,    // The packed attribute.
  declared,  // An alignment attribute, on the member or on its type.
  none,      // A bit-field that may start at any bit.
};

// Why a member starts where it does.
enum class Start : std::uint8_t {
  aligned,        // At the next multiple of its alignment.
  next_bit,       // A bit-field, at the next free bit.
  would_cross,    // A bit-field, moved so that it stays within a unit of its type.
  unit_full,      // A bit-field, in a new unit because the open one has too little left.
  unit_mismatch,  // A bit-field, in a new unit because the open one has another size.
  zero_width,
};

// What a member of a layout is.
enum class Role : std::uint8_t { field };

struct Placement {
  Role role = Role::field;
  std::uint32_t index = 0;  // Into the record's fields.
  Bits offset;
  Bits size;
  Bits unit_end;  // Of the storage that a Microsoft bit-field reserves; else 0.
  Align natural;  // What its type asks for.
  Align align;    // What it was given.
  AlignCause cause = AlignCause::type;
  Start start = Start::aligned;
  RuleSet rules;  // The departures from Clang that bore on it.

  Bits end() const { return offset + size; }
};

// A run of bits that belongs to no member.
struct Hole {
  Bits offset;
  Bits size;
  bool tail = false;  // After the last member of the record.
  std::string cause;

  Bits end() const { return offset + size; }
};

struct RecordLayout {
  Bits size;
  Align align;                     // As _Alignof reports it.
  Align strictest;                 // ST: the strictest alignment that a member's type asks for.
  Align rounding;                  // The size is a multiple of this.
  bool declared_rounding = false;  // An alignment attribute on the record decided `rounding`.
  Pack pack;
  bool packed = false;
  ByteOrder byte_order = ByteOrder::little;
  std::vector<Placement> members;  // In declaration order.
  std::vector<Hole> holes;         // By offset, those within anonymous members included.
  Bits padding;                    // The sum of the holes.
  Bits nested_padding;             // Hidden within members that are records or arrays of them.
  RuleSet rules;                   // Departures that bear on the record as a whole.

  RuleSet all_rules() const {
    RuleSet all = rules;
    for (const Placement& member : members) all.add(member.rules);
    return all;
  }
};

// "b", "the anonymous union".
std::string member_name(const Unit& unit, const Record& record, const Placement& placed);

// The record whose members this one brings into `record`, if it is an anonymous struct or union.
std::optional<RecordId> anonymous_member(const Unit& unit, const Record& record, const Placement& placed);

}  // namespace structlayout
