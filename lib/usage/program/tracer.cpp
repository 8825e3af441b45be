// The search knows neither the order of statements nor the caller of a function, so it finds every path that
// the program could take, and some that it never does.
//
// A generic container is a `void *` in memory that is cast to three or more kinds of record. Nearly
// every address in a program meets every other there. So a value that leaves such a container as a typed
// pointer is taken to have gone in with that type.
#include "usage/program/tracer.h"

#include <algorithm>
#include <set>

#include "support/format.h"

namespace structlayout::usage {
namespace {

using UseKind = SlotUse::Kind;

constexpr std::size_t kKindsInGeneric = 3;

}  // namespace

Tracer::Tracer(const Program& program, const Boundary& boundary)
    : program_(program), boundary_(boundary), pointed_from_(program.entities.size()) {
  const auto add_carrier = [&](Slot slot, const Carrier& carrier) {
    carriers_.insert({{slot, carrier}, {contents_of(slot), carrier}});
  };
  for (EntityId id = 0; id < program.entities.size(); ++id) {
    const Program::Joined& each = program.entities[id];
    if (each.kind == Entity::Kind::function || each.kind == Entity::Kind::variable) {
      for (const Slot slot : each.inputs) add_carrier(slot, {id});
      // Whoever supplies a callback to it gets the callback's arguments.
      for (const EntityId target : each.reaches) {
        const Program::Joined& callback = program.entities[target];
        if (callback.kind != Entity::Kind::signature) continue;
        for (const Slot slot : callback.inputs) add_carrier(slot, {.entity = id, .gives_out = true});
      }
    }
    if (each.kind == Entity::Kind::function) {
      for (const Slot slot : each.handed_back)
        carriers_.emplace(slot, Carrier{.entity = id, .gives_out = true});
    }
    for (const auto& [slot, member] : each.member_slots) add_carrier(slot, {id, member});
    if (each.kind != Entity::Kind::record) continue;
    for (const EntityId target : each.reaches) pointed_from_[target].push_back(id);
  }
}

bool Tracer::is_generic(Slot slot) {
  if (!program_.nodes[slot].in_memory) return false;
  const auto [known, added] = generic_.try_emplace(slot);
  std::set<EntityId> kinds;
  std::unordered_set<Slot> seen{slot};
  for (std::vector<Slot> open(added ? 1 : 0, slot); !open.empty() && !known->second;) {
    const Program::Node& node = program_.nodes[open.back()];
    open.pop_back();
    for (const SlotUse& use : node.uses) {
      if (use.kind == UseKind::read_as && use.what.empty()) kinds.insert(use.entity);
    }
    known->second = kinds.size() >= kKindsInGeneric;
    for (const Program::Edge& edge : node.out) {
      if (edge.kind != Flow::Kind::typed && seen.insert(edge.slot).second) open.push_back(edge.slot);
    }
  }
  return known->second;
}

// A slot comes up to three times, since what is found there depends on the way to it.
std::vector<Tracer::Step> Tracer::forwards(Slot start) {
  std::vector<Step> steps{{start, program_.nodes[start].origin}};
  std::unordered_set<std::uint64_t> seen{std::uint64_t{start} * 4};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step from = steps[i];
    const auto go = [&](Slot slot) {
      const Program::Node& node = program_.nodes[slot];
      const Step next{slot, from.origin.file != 0 ? from.origin : node.origin, from.stored || node.in_memory,
                      from.generic || is_generic(slot)};
      if (seen.insert((std::uint64_t{slot} * 4) + (next.stored ? 1 : 0) + (next.generic ? 1 : 0)).second)
        steps.push_back(next);
    };
    for (const Program::Edge& edge : program_.nodes[from.slot].out) {
      if (edge.kind != Flow::Kind::typed || !from.generic) go(edge.slot);
    }
    // A pointer to a record that nothing defines is a handle, and as good as a `void *`.
    for (const SlotUse& use : program_.nodes[from.slot].uses) {
      if (use.kind == UseKind::read_as && !program_.entities[use.entity].defined && !from.generic)
        go(program_.entities[use.entity].self);
    }
  }
  return steps;
}

std::vector<Tracer::Step> Tracer::backwards(const std::vector<Slot>& starts) {
  std::vector<Step> steps;
  std::unordered_set<std::uint64_t> seen;
  const auto go = [&](Slot slot, Step from) {
    from.slot = slot;
    from.stored |= program_.nodes[slot].in_memory;
    from.generic = from.generic || is_generic(slot);
    if (seen.insert((std::uint64_t{slot} * 2) + (from.generic ? 1 : 0)).second) steps.push_back(from);
  };
  for (const Slot start : starts) go(start, {});
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const Program::Edge& edge : program_.nodes[steps[i].slot].in) {
      if (edge.kind != Flow::Kind::untyped || !steps[i].generic) go(edge.slot, steps[i]);
    }
  }
  return steps;
}

const std::unordered_set<Slot>& Tracer::reached_by(EntityId record) {
  const auto [known, added] = reached_.try_emplace(record);
  if (added) {
    for (const Step& step : forwards(program_.entities[record].self)) known->second.insert(step.slot);
  }
  return known->second;
}

Obstacle Tracer::obstacle(const std::string& what, const Step& step, Location where) const {
  const bool elsewhere = step.origin.file != 0 && step.origin != where;
  return {elsewhere ? text("{}, by way of {}", what, to_string(program_.place(step.origin))) : what,
          program_.place(where)};
}

// Where the pointer in this slot leaves our sight. A length of up to `harmless_bytes` does no harm.
std::optional<Tracer::Exit> Tracer::exit_from(const Step& step, std::uint64_t harmless_bytes) const {
  const auto reaches = [&](const std::string& what, Location where, bool to_code = true) {
    return Exit{obstacle("reaches " + what, step, where), to_code};
  };
  // A function that nothing calls or exports cannot tell a caller which record a generic container holds.
  const auto is_unused = [&](const Program::Joined& each) {
    return each.kind == Entity::Kind::function && !each.used && !each.exported;
  };
  if (const EntityId reader = boundary_.reader_of(step.slot);
      reader != kNoEntity && !(step.generic && is_unused(program_.entities[reader])))
    return reaches(boundary_.describe(reader),
                   program_.entities[reader].where.file != 0 ? program_.entities[reader].where : step.origin);
  // Code that is given a pointer can also read the pointers that are stored behind it.
  for (const Slot slot : {step.slot, step.slot & ~1U}) {
    for (const SlotUse& use : program_.nodes[slot].uses) {
      const bool own = slot == step.slot;
      // These take a string or a number, which a generic container may hold too.
      if (step.generic &&
          (use.kind == UseKind::copied || use.kind == UseKind::shown || use.kind == UseKind::to_number))
        continue;
      if (use.kind == UseKind::to_number && own) return reaches(use.what, use.where);
      if (use.kind == UseKind::passed && boundary_.is_unseen(use))
        return reaches(boundary_.describe(use.entity), use.where);
      const bool fits = own && use.bytes != 0 && use.bytes <= harmless_bytes;
      if ((use.kind == UseKind::lost || use.kind == UseKind::shown) && !fits)
        return reaches(use.what, use.where, use.kind == UseKind::lost);
      if (use.kind == UseKind::copied && own && !fits && harmless_bytes != UINT64_MAX)
        return reaches(use.what, use.where);
    }
  }
  return std::nullopt;
}

// Where unseen code may have put the pointer into this slot.
std::optional<Obstacle> Tracer::entry_to(const Step& step) const {
  const auto from = [&](const std::string& what, Location where) {
    return Obstacle{"it is laid over bytes that come from " + what, program_.place(where)};
  };
  if (const EntityId writer = boundary_.writer_of(step.slot); writer != kNoEntity)
    return from(boundary_.describe(writer), program_.entities[writer].where);
  for (const Slot slot : {step.slot, step.slot & ~1U}) {
    for (const SlotUse& use : program_.nodes[slot].uses) {
      if (use.kind == UseKind::foreign) return from(use.what, use.where);
      if (use.kind == UseKind::from_number) return from("an address that is given as a number", use.where);
      if (use.kind == UseKind::received && boundary_.is_unseen(use))
        return from(boundary_.describe(use.entity), use.where);
    }
  }
  return std::nullopt;
}

// 1 if the record starts with this shape, at any depth. Otherwise 0.
std::size_t Tracer::first_members(EntityId record, const std::string& shape) const {
  for (std::size_t depth = 0; depth < program_.entities.size(); ++depth) {
    const Program::Joined& outer = program_.entities[record];
    if (outer.members.empty()) return 0;
    const std::string& first = outer.members.front().shape;
    const auto is_it = [&](const Entity::Member& each) {
      return each.shape == shape || each.shape.starts_with(shape + '[');
    };
    if (outer.is_union ? std::ranges::any_of(outer.members, is_it) : is_it(outer.members.front())) return 1;
    const auto inner =
        std::ranges::find(outer.holds, first, [&](EntityId id) { return program_.entities[id].id; });
    if (inner == outer.holds.end()) return 0;
    record = *inner;
  }
  return 0;
}

// One of the two records is read as the other. If `both_stored`, the read has objects of its own type too.
void Tracer::overlay(EntityId record, EntityId other, bool both_stored, Location where, Own& found) const {
  const Program::Joined& own = program_.entities[record];
  const Program::Joined& rival = program_.entities[other];
  if (record == other || !rival.defined || own.members.empty()) return;
  const Obstacle cause{text("a pointer may lead to it or to `{}`", rival.name), program_.place(where)};
  std::size_t common =
      std::ranges::mismatch(own.members, rival.members, {}, &Entity::Member::shape, &Entity::Member::shape)
          .in1 -
      own.members.begin();
  const bool nests = first_members(record, rival.id) + first_members(other, own.id) != 0;
  const bool is_prefix = common == std::min(own.members.size(), rival.members.size());
  common = std::max(common, first_members(record, rival.id));
  // A unit that is not parsed yet may store the other record there too.
  found.open_ended |= !both_stored;
  const bool unexplained = !both_stored && !nests && !is_prefix && !boundary_.is_partial();
  if (!found.lost && (unexplained || (own.ambiguous && common != 0))) found.lost = cause;
  // All pointers have one shape, so the other record may read a pointer of this record as another type.
  const bool reads_pointer = std::ranges::count(rival.members, "pointer", &Entity::Member::shape) != 0;
  const bool retypes = reads_pointer && std::ranges::any_of(own.reaches, [&](EntityId target) {
                         return std::ranges::count(rival.reaches, target) == 0;
                       });
  if (retypes && !both_stored && !nests && !boundary_.is_partial() && !found.followed) found.followed = cause;
  if (common != 0 && !own.is_union && !own.members[common - 1].key.empty())
    found.constraints.push_back(
        {OrderConstraint::Kind::prefix, {own.members[common - 1].key}, cause, both_stored});
}

void Tracer::check_access(EntityId record, const Step& step, const SlotUse& use, Own& found) const {
  const Program::Joined& own = program_.entities[record];
  if (use.kind == UseKind::accessed && first_members(record, use.what) != 0) {
    found.constraints.push_back(
        {OrderConstraint::Kind::prefix,
         {own.members.front().key},
         {"its first member is reached through the object's address", program_.place(use.where)},
         step.stored});
  } else if (!found.lost && (use.kind == UseKind::accessed || use.kind == UseKind::stepped)) {
    found.lost = obstacle("its bytes are read as another type", step, use.where);
  }
}

void Tracer::follow_object(EntityId record, Own& found) {
  for (const Step& step : forwards(program_.entities[record].self)) {
    const Program::Node& node = program_.nodes[step.slot];
    found.open_ended |= node.shared && node.record != record;
    if (std::optional<Exit> exit =
            found.lost && (found.followed || step.stored) ? std::nullopt : exit_from(step, 0)) {
      exit->why.insert(0, "its address ");
      if (!step.stored && exit->to_code && !found.followed) found.followed = exit;
      if (!found.lost) found.lost = std::move(exit);
    }
    for (const SlotUse& use : node.uses) {
      if (use.kind != UseKind::read_as) {
        check_access(record, step, use, found);
      } else if (use.entity != record && program_.entities[use.entity].defined) {
        overlay(record, use.entity, step.generic || reached_by(use.entity).contains(step.slot), use.where,
                found);
      }
    }
  }
}

void Tracer::follow_members(EntityId record, Own& found) {
  for (const MemberAddress& member : program_.entities[record].member_addresses) {
    if (found.lost) return;
    for (const Step& step : forwards(member.slot)) {
      found.open_ended |= program_.nodes[step.slot].shared;
      std::optional<Obstacle> exit = exit_from(step, member.is_array ? UINT64_MAX : member.bytes);
      for (const SlotUse& use : program_.nodes[step.slot].uses) {
        const bool steps = use.kind == UseKind::stepped || use.kind == UseKind::stepped_back;
        if (!exit && !member.is_array &&
            (steps || (use.kind == UseKind::accessed && use.bytes > member.bytes)))
          exit = obstacle("may be used to reach the members beside it", step, use.where);
        // A pointer to the first member is also a pointer to the record.
        const std::vector<Entity::Member>& all = program_.entities[record].members;
        if (use.kind == UseKind::read_as && use.entity == record && !all.empty() &&
            all.front().key == member.member)
          found.constraints.push_back(
              {OrderConstraint::Kind::prefix,
               {member.member},
               {"it is reached through the address of its first member", program_.place(use.where)}});
      }
      if (!exit) continue;
      found.lost = {text("the address of `{}` {}", member.member, exit->why), exit->place};
      return;
    }
  }
}

// What is cast to the record must be fresh memory, or a record that allows it.
void Tracer::follow_sources(EntityId record, bool stored_there, Own& found) {
  const std::unordered_set<Slot>& own_slots = reached_by(record);
  std::vector<Slot> starts;
  std::ranges::copy_if(program_.entities[record].read_from, std::back_inserter(starts),
                       [&](Slot slot) { return own_slots.contains(slot) == stored_there; });
  if (starts.empty()) return;
  const std::vector<SlotUse>& casts = program_.nodes[starts.front()].uses;
  const Location cast = std::ranges::find(casts, record, &SlotUse::entity)->where;
  std::vector<Slot> aliases;
  for (const Step& step : backwards(starts)) {
    const Program::Node& node = program_.nodes[step.slot];
    found.open_ended |= node.shared && node.record != record;
    if (node.record != kNoEntity) overlay(record, node.record, stored_there || step.generic, cast, found);
    if (step.generic || found.lost) continue;
    found.lost = entry_to(step);
    if (found.lost && found.lost->place.file.empty()) found.lost->place = program_.place(cast);
    if (node.record == kNoEntity && !own_slots.contains(step.slot)) aliases.push_back(step.slot);
  }
  // Fresh memory is no longer fresh once it has been filled as bytes, perhaps by a function that it is passed
  // to.
  std::unordered_set<Slot> seen(aliases.begin(), aliases.end());
  for (std::size_t i = 0; i < aliases.size() && !found.lost; ++i) {
    const Program::Node& node = program_.nodes[aliases[i]];
    if (const std::optional<Obstacle> exit = exit_from({aliases[i]}, 0))
      found.lost = {"it is laid over memory whose address " + exit->why, exit->place};
    for (const SlotUse& use : node.uses) {
      if (!found.lost && use.kind == UseKind::accessed && use.bytes == 1)
        found.lost = {"it is laid over memory that is also used as bytes", program_.place(use.where)};
    }
    for (const Program::Edge& edge : node.out) {
      if (edge.kind != Flow::Kind::returned && !is_generic(edge.slot) && seen.insert(edge.slot).second)
        aliases.push_back(edge.slot);
    }
  }
}

// We cannot tell a union whose members take turns from one that shows the same bytes in two ways. Only a
// member that starts with all of another is known to be safe, since that start stays.
void Tracer::check_union(EntityId record, Own& found) const {
  const Program::Joined& own = program_.entities[record];
  const auto held = [&](const Entity::Member& member) {
    const std::string id = member.shape.substr(0, member.shape.find('[', member.shape.rfind('>') + 1));
    const auto inner =
        std::ranges::find(own.holds, id, [&](EntityId each) { return program_.entities[each].id; });
    return inner != own.holds.end() ? *inner : kNoEntity;
  };
  const auto starts_with = [&](EntityId outer, EntityId inner) {
    const std::vector<Entity::Member>& start = program_.entities[inner].members;
    return first_members(outer, program_.entities[inner].id) != 0 ||
           std::ranges::mismatch(start, program_.entities[outer].members, {}, &Entity::Member::shape,
                                 &Entity::Member::shape)
                   .in1 == start.end();
  };
  for (const Entity::Member& member : own.members) {
    const EntityId one = held(member);
    for (const Entity::Member& rival : own.members) {
      if (one == kNoEntity || found.lost || !rival.shape.starts_with("struct ")) continue;
      const EntityId other = held(rival);
      if (other == kNoEntity || !(starts_with(one, other) || starts_with(other, one)))
        found.lost = {text("a union may show the bytes of `{}` as `{}`", member.key, rival.key),
                      program_.place(own.where)};
    }
  }
}

const Tracer::Own& Tracer::own_trace(EntityId record) {
  const auto [known, added] = own_.try_emplace(record);
  if (!added) return known->second;
  follow_object(record, known->second);
  follow_members(record, known->second);
  if (program_.entities[record].is_union) check_union(record, known->second);
  for (const bool stored_there : {false, true}) follow_sources(record, stored_there, known->second);
  return known->second;
}

std::set<Carrier> Tracer::carriers(EntityId record) {
  std::set<Carrier> found;
  for (const EntityId holder : program_.with_holders(record)) {
    for (const Step& step : forwards(program_.entities[holder].self)) {
      if (step.generic) continue;
      for (auto [each, end] = carriers_.equal_range(step.slot); each != end; ++each)
        found.insert(each->second);
    }
  }
  return found;
}

Trace Tracer::trace(EntityId record) {
  Trace found = own_trace(record);
  if (std::optional<Obstacle> reason = boundary_.why_public(record)) found.lost = std::move(reason);
  found.open_ended |= boundary_.awaits_definitions(record);
  const auto inherit = [&](EntityId other, const char* relation, const Obstacle& cause) {
    const std::string& name = program_.entities[other].name;
    found.lost = {name.empty() ? cause.why : text("{} `{}`, where {}", relation, name, cause.why),
                  cause.place};
  };
  for (const EntityId holder : program_.with_holders(record)) {
    if (found.lost) break;
    const Own& outer = own_trace(holder);
    found.open_ended |= outer.open_ended;
    if (outer.lost) inherit(holder, "it is part of", *outer.lost);
    for (const EntityId source : pointed_from_[holder]) {
      found.open_ended |= own_trace(source).open_ended;
      if (!found.lost && own_trace(source).followed)
        inherit(source, "it is pointed to by", *own_trace(source).followed);
    }
  }
  return found;
}

}  // namespace structlayout::usage
