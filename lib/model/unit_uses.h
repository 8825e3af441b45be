// What one unit does with addresses, and which parts of its files it has read. lib/usage joins these facts
// across units, so that it can follow an address through the whole program.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/unit.h"

namespace structlayout::inline model {

// A place that holds a pointer whose type does not say which record it points into: a variable, a member, a
// parameter, a result or a temporary value. Each holder has two numbers. The even number is the pointer
// itself, and the next odd number stands for the pointers that are stored where it points.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = UINT32_MAX;
inline Slot contents_of(Slot slot) { return slot | 1U; }

using EntityId = std::uint32_t;
inline constexpr EntityId kNoEntity = UINT32_MAX;

struct SlotFacts {
  std::string id;          // The same in every unit. Empty for a slot that only this unit has.
  bool in_memory = false;  // A member or a static variable, which outlives a call.
  Location origin;         // Where a record's address loses its type, if this slot is the result.
};

// The pointers in `from` may get into `to`.
struct Flow {
  enum class Kind : std::uint8_t {
    copied,
    returned,
    typed,    // From `void *` to a pointer to bytes or numbers.
    untyped,  // The reverse.
  };
  Slot from = 0;
  Slot to = 0;
  Kind kind = Kind::copied;
};

struct SlotUse {
  enum class Kind : std::uint8_t {
    read_as,       // It is read as a pointer to the record `entity`. `what` is empty if that is by a cast.
    accessed,      // `bytes` are read or written where it points. `what` is the shape of their type.
    stepped,       // It is indexed, or a number is added to it.
    stepped_back,  // A constant is subtracted from it.
    copied,        // A function such as memcpy, named by `what`, is given `bytes` of it; 0 if that varies.
    passed,        // It goes to the function `entity`, which may have no body in the program.
    received,      // It comes from the function `entity`, likewise.
    lost,          // It goes where we cannot follow. `what` says where, and `bytes` is as for `copied`.
    shown,         // The same, where no code is expected to follow the pointers within the object.
    foreign,       // It comes from where we cannot see. `what` says where.
    to_number,
    from_number,
  };
  Kind kind = Kind::lost;
  Slot slot = 0;
  Location where;
  std::string what;
  std::uint64_t bytes = 0;
  EntityId entity = kNoEntity;
  Slot callee = kNoSlot;  // The pointer through which a signature is called.
};

// The address of a member, from which code could reach the members around it.
struct MemberAddress {
  EntityId record = 0;
  std::string member;
  Slot slot = 0;
  std::uint64_t bytes = 0;
  bool is_array = false;
};

// A record, a function, a variable, or the type of a function that is called through a pointer.
struct Entity {
  enum class Kind : std::uint8_t { record, function, variable, signature };
  enum class Visibility : std::uint8_t { internal, usual, exported };
  struct Member {
    std::string key;      // As Record::member_keys() has it.
    std::string shape;    // Equal for types that may be read as one another. For a record it is the `id`.
    Slot slot = kNoSlot;  // If it holds a pointer whose type names no record.
  };

  Kind kind = Kind::record;
  std::string id;  // The same in every unit.
  std::string name;
  Location where;
  Visibility visibility = Visibility::internal;
  bool defined = false;  // For a signature: the address of such a function is taken.
  bool used = false;
  bool is_constructor = false;
  bool is_union = false;
  bool escapes = false;  // A pointer of this signature is looked up at run time, as by dlsym.
  Slot self = kNoSlot;   // Stands for all pointers to a record, or for a function's address.
  std::vector<Member> members;
  std::vector<EntityId> holds;    // The records within it, bases included.
  std::vector<EntityId> reaches;  // What its pointers, parameters and result lead to.
  std::vector<Slot> inputs;       // The slots that other code could set, if that code had the entity.
  std::vector<Slot> outputs;      // The slots that other code could read.
  std::vector<Slot> handed_back;  // What a function's caller gets: its result, and `*out` for a `void **out`.
};

// An identifier by which code can get at a record.
struct RecordWord {
  enum class Role : std::uint8_t {
    tag,
    alias,
    value,      // A variable or a function, whose type or result is the record or points to it.
    member,     // A member of such a type.
    parameter,  // A function that takes it.
  };
  std::string word;
  EntityId record = 0;
  Role role = Role::tag;
  Location scope;  // For a local variable, where its function starts.
  unsigned scope_end = 0;
};

// One reading of a file by the preprocessor.
struct FileReading {
  std::uint32_t file = 0;                              // Into Unit::files.
  std::vector<std::pair<unsigned, unsigned>> skipped;  // The first and last line of each inactive branch.
};

// A call or a `new` that says, by a `sizeof` or a type, which record it allocates.
struct AllocationSite {
  enum class Form : std::uint8_t {
    single,
    array,
    with_tail,  // `sizeof *p + n`
    vector,     // A call of a std::vector of the record.
    shared,     // std::make_shared
  };
  Location first;
  unsigned last_line = 0;
  Location record;
  std::string name;
  std::uint64_t size = 0;
  Form form = Form::single;
};

struct UnitUses {
  std::vector<SlotFacts> slots;  // By Slot / 2.
  std::vector<Flow> flows;
  std::vector<SlotUse> uses;
  std::vector<MemberAddress> member_addresses;
  std::vector<Entity> entities;
  std::vector<RecordWord> words;
  std::vector<FileReading> readings;
  std::vector<Location> expanded_macros;  // Where each is defined.
  std::vector<AllocationSite> allocations;
};

}  // namespace structlayout::inline model
