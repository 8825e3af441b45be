// The layout of C++ classes. Each ABI has a file, which places data members by the C rules.
#pragma once

#include <functional>
#include <set>

#include "layout/engine.h"

namespace structlayout {

// A record with all its members placed.
struct Assembly {
  std::vector<Placement> members;
  Cursor first_field;  // As it was before the data members.
  Cursor last;
  Closing closing;
  BaseShape as_base;
};

// By the rules of the unit's language and ABI.
Assembly assemble(Engine& engine, const Record& record, const Parts& parts);
Assembly assemble_itanium(Engine& engine, const Record& record, const Parts& parts);
Assembly assemble_microsoft(Engine& engine, const Record& record, const Parts& parts);

// The class that a [[no_unique_address]] member has, which lets it overlap others.
std::optional<RecordId> overlapping_class(const Unit& unit, const Field& field);

// Keeps two empty objects of one type from sharing an address.
class EmptyObjects {
 public:
  // A base at an offset, without its virtual bases; or `count` whole objects in a row.
  struct Object {
    RecordId record;
    Bits offset;
    std::optional<std::uint64_t> count;
  };

  EmptyObjects(Engine& engine, const Record& record);

  Bits largest() const { return largest_; }
  // What a data member holds; none if that is no class.
  std::vector<Object> objects_of(const Field& field) const;
  bool fits(std::span<const Object> objects, Bits at);
  // Of what cannot be overlapped, only the start can meet what comes later.
  void add(std::span<const Object> objects, Bits at, bool overlaps);

 private:
  // Calls `found` for each empty object that starts before `until`, as long as that returns true.
  bool each_empty(Object object, Bits until, const std::function<bool(RecordId, Bits)>& found);

  Engine& engine_;
  Bits largest_;
  std::set<std::pair<Bits, RecordId>> taken_;
};

}  // namespace structlayout
