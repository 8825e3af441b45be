// Follows a record's address through the program, to show that its bytes reach no code that relies on them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_set>
#include <vector>

#include "usage/program/boundary.h"

namespace structlayout::usage {

struct Trace {
  std::optional<Obstacle> lost;              // Why the proof fails, if it does.
  std::vector<OrderConstraint> constraints;  // What keeps it valid.
  bool open_ended = false;                   // Other units could carry the trail on.
};

class Tracer {
 public:
  Tracer(const Program& program, const Boundary& boundary);

  Trace trace(EntityId record);
  std::set<Carrier> carriers(EntityId record);

 private:
  // How a search came to a slot.
  struct Step {
    Slot slot;
    Location origin;
    bool stored = false;   // By way of memory.
    bool generic = false;  // By way of a generic container.
  };
  // What is found of one record by itself, leaving aside those that hold it.
  struct Own : Trace {
    std::optional<Obstacle>
        followed;  // Where unseen code is given it directly, and so can follow its pointers too.
  };

  struct Exit : Obstacle {
    bool to_code = true;  // Else the object is only printed.
  };

  const Own& own_trace(EntityId record);
  std::vector<Step> forwards(Slot start);
  std::vector<Step> backwards(const std::vector<Slot>& starts);
  const std::unordered_set<Slot>& reached_by(EntityId record);
  bool is_generic(Slot slot);
  std::optional<Exit> exit_from(const Step& step, std::uint64_t harmless_bytes) const;
  std::optional<Obstacle> entry_to(const Step& step) const;
  void follow_object(EntityId record, Own& found);
  void follow_members(EntityId record, Own& found);
  void follow_sources(EntityId record, bool stored_there, Own& found);
  void check_union(EntityId record, Own& found) const;
  void check_access(EntityId record, const Step& step, const SlotUse& use, Own& found) const;
  void overlay(EntityId record, EntityId other, bool both_stored, Location where, Own& found) const;
  std::size_t first_members(EntityId record, const std::string& shape) const;
  Obstacle obstacle(const std::string& what, const Step& step, Location where) const;

  const Program& program_;
  const Boundary& boundary_;
  std::vector<std::vector<EntityId>> pointed_from_;  // By record.
  std::unordered_multimap<Slot, Carrier> carriers_;  // The members of a union share a slot.
  std::map<EntityId, Own> own_;
  std::map<EntityId, std::unordered_set<Slot>> reached_;
  std::map<Slot, bool> generic_;
};

}  // namespace structlayout::usage
