// The units that were parsed, joined as a linker would join them.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/record_key.h"
#include "model/unit_uses.h"
#include "usage/build_analysis.h"

namespace structlayout::usage {

// A name under which a record's address is held, with a type that does not name the record.
struct Carrier {
  EntityId entity = 0;  // A function or a variable, or the record that has the member.
  std::string member;
  bool gives_out = false;  // A caller of the function gets the address.

  auto operator<=>(const Carrier&) const = default;
};

// Slots, entities and locations have the meanings that model/unit_uses.h gives, with numbers of their own.
class Program {
 public:
  struct Edge {
    Slot slot;
    Flow::Kind kind;
  };
  struct Node {
    bool shared = false;  // Another unit can name it.
    bool in_memory = false;
    Location origin;
    EntityId record = kNoEntity;  // If it stands for all pointers to that record.
    std::vector<Edge> out;
    std::vector<Edge> in;
    std::vector<SlotUse> uses;
  };
  struct Joined : Entity {
    bool exported = false;
    bool in_header = false;
    bool ambiguous = false;           // Its definitions differ in their members.
    std::vector<Slot> library_slots;  // Those of its inputs that the sources of a shared library have.
    std::vector<EntityId> holders;
    std::set<std::pair<Slot, std::string>> member_slots;  // With each member's key, from all definitions.
    std::vector<Slot> read_from;                          // The slots that are cast to it.
    std::vector<MemberAddress> member_addresses;
    std::set<std::tuple<std::string, RecordWord::Role, Location, unsigned>> words;
  };
  // What the preprocessor has seen of one file, in all units together.
  struct Coverage {
    std::vector<std::pair<unsigned, unsigned>> skipped;  // By every reading.
    std::set<unsigned> expanded_macros;                  // By the line of the name.
  };

  // `whole` is false for a source that was read only as far as a header.
  void add(const Unit& unit, const UnitUses& uses, Linking linking, bool whole);

  // kNoEntity for a record that no unit has defined.
  EntityId record_at(const RecordKey& key) const;
  // The record, and all that hold it by value.
  std::vector<EntityId> with_holders(EntityId record) const;
  // Null for a file that no unit has read.
  const Coverage* coverage_of(const std::string& identity) const;
  Place place(Location where) const { return {files[where.file].path, where.line}; }

  std::vector<SourceFile> files{SourceFile{}};
  std::vector<Node> nodes;
  std::vector<Joined> entities;

 private:
  class Joiner;

  std::unordered_map<std::string, std::uint32_t> file_numbers_;
  std::unordered_map<std::string, Slot> slot_numbers_;
  std::unordered_map<std::string, EntityId> entity_numbers_;
  std::map<std::pair<std::string, unsigned>, std::vector<EntityId>> definitions_;
  std::unordered_map<std::string, Coverage> coverage_;
  std::unordered_set<std::uint64_t> edges_;
  std::set<std::tuple<Slot, SlotUse::Kind, std::uint64_t, EntityId, Slot>> shared_uses_;
};

}  // namespace structlayout::usage
