#include "usage/program/program.h"

#include <algorithm>
#include <utility>

#include "model/file_kind.h"

namespace structlayout::usage {
namespace {

using LineRanges = std::vector<std::pair<unsigned, unsigned>>;

LineRanges common_lines(const LineRanges& a, const LineRanges& b) {
  LineRanges common;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end(); x->second < y->second ? ++x : ++y) {
    const std::pair overlap{std::max(x->first, y->first), std::min(x->second, y->second)};
    if (overlap.first <= overlap.second) common.push_back(overlap);
  }
  return common;
}

void add_once(std::vector<std::uint32_t>& sorted, std::uint32_t number) {
  const auto at = std::ranges::lower_bound(sorted, number);
  if (at == sorted.end() || *at != number) sorted.insert(at, number);
}

}  // namespace

// Turns one unit's numbers into the program's.
class Program::Joiner {
 public:
  Joiner(Program& program, const Unit& unit, const UnitUses& uses) : program_(program), uses_(uses) {
    for (const SourceFile& file : unit.files) {
      const auto [known, added] = program.file_numbers_.try_emplace(file.identity, program.files.size());
      if (added) program.files.push_back(file);
      files_.push_back(file.identity.empty() ? 0 : known->second);
    }
    for (const SlotFacts& each : uses.slots) {
      const auto next = static_cast<Slot>(program.nodes.size());
      slots_.push_back(each.id.empty() ? next
                                       : program.slot_numbers_.try_emplace(each.id, next).first->second);
      if (slots_.back() == next)
        program.nodes.insert(program.nodes.end(), 2,
                             Node{!each.id.empty(), each.in_memory, location(each.origin)});
      program.nodes[contents_of(slots_.back())].in_memory = true;
    }
    for (const Entity& each : uses.entities) {
      const auto [known, added] = program.entity_numbers_.try_emplace(each.id, program.entities.size());
      entities_.push_back(known->second);
      if (!added) continue;
      Joined& made = program.entities.emplace_back();
      made.kind = each.kind;
      made.id = each.id;
      made.name = each.name;
    }
  }

  void join(Linking linking) {
    for (std::size_t i = 0; i < entities_.size(); ++i) join_entity(uses_.entities[i], entities_[i], linking);
    for (const Flow& flow : uses_.flows) {
      const Slot from = slot(flow.from);
      const Slot to = slot(flow.to);
      connect(from, to, flow.kind);
      const Flow::Kind inner = flow.kind == Flow::Kind::returned ? flow.kind : Flow::Kind::copied;
      if (program_.nodes[from].record == kNoEntity && program_.nodes[to].record == kNoEntity)
        connect(contents_of(from), contents_of(to), inner);
    }
    for (const SlotUse& use : uses_.uses) join_use(use);
    for (MemberAddress address : uses_.member_addresses) {
      address.slot = slot(address.slot);
      program_.entities[entities_[address.record]].member_addresses.push_back(std::move(address));
    }
    for (const RecordWord& word : uses_.words)
      program_.entities[entities_[word.record]].words.emplace(word.word, word.role, location(word.scope),
                                                              word.scope_end);
  }

 private:
  Location location(Location where) const { return {files_[where.file], where.line}; }
  Slot slot(Slot own) const { return slots_[own / 2] + (own % 2); }

  void connect(Slot from, Slot to, Flow::Kind kind) {
    if (from == to || !program_.edges_.insert((std::uint64_t{from} << 32U) | to).second) return;
    program_.nodes[from].out.push_back({to, kind});
    program_.nodes[to].in.push_back({from, kind});
  }

  void join_use(SlotUse use) {
    use.slot = slot(use.slot);
    use.where = location(use.where);
    if (use.entity != kNoEntity) use.entity = entities_[use.entity];
    if (use.callee != kNoSlot) use.callee = slot(use.callee);
    if (program_.nodes[use.slot].shared &&
        !program_.shared_uses_.emplace(use.slot, use.kind, use.bytes, use.entity, use.callee).second)
      return;
    if (use.kind == SlotUse::Kind::read_as) program_.entities[use.entity].read_from.push_back(use.slot);
    program_.nodes[use.slot].uses.push_back(std::move(use));
  }

  void join_entity(const Entity& own, EntityId id, Linking linking) {
    Joined& joined = program_.entities[id];
    const Location where = location(own.where);
    const SourceFile& file = program_.files[where.file];
    if (own.kind == Entity::Kind::record && own.defined) {
      add_once(program_.definitions_[{file.identity, where.line}], id);
      joined.ambiguous |= joined.defined && !std::ranges::equal(joined.members, own.members, {},
                                                                &Entity::Member::key, &Entity::Member::key);
      if (!joined.defined) joined.members = own.members;
      joined.is_union = own.is_union;
      for (const Entity::Member& member : own.members) {
        if (member.slot != kNoSlot) joined.member_slots.emplace(slot(member.slot), member.key);
      }
    }
    if (joined.where.file == 0 || (own.kind == Entity::Kind::record && own.defined && !joined.defined))
      joined.where = where;
    if ((own.defined || own.kind != Entity::Kind::record) && !joined.in_header)
      joined.in_header = kind_of_file(file.path).is_header;
    joined.exported |=
        own.defined && (own.visibility == Entity::Visibility::exported ||
                        (own.visibility == Entity::Visibility::usual && linking == Linking::library_all));
    joined.defined |= own.defined;
    joined.used |= own.used;
    joined.escapes |= own.escapes;
    joined.is_constructor |= own.is_constructor;
    if (own.self != kNoSlot) joined.self = slot(own.self);
    if (own.kind == Entity::Kind::record) program_.nodes[joined.self].record = id;
    for (const EntityId each : own.holds) {
      add_once(joined.holds, entities_[each]);
      if (own.kind == Entity::Kind::record) add_once(program_.entities[entities_[each]].holders, id);
    }
    for (const EntityId each : own.reaches) add_once(joined.reaches, entities_[each]);
    for (const Slot each : own.inputs) {
      add_once(joined.inputs, slot(each));
      if (linking != Linking::program) add_once(joined.library_slots, slot(each));
    }
    for (const Slot each : own.outputs) add_once(joined.outputs, slot(each));
    for (const Slot each : own.handed_back) add_once(joined.handed_back, slot(each));
  }

  Program& program_;
  const UnitUses& uses_;
  std::vector<std::uint32_t> files_;
  std::vector<Slot> slots_;
  std::vector<EntityId> entities_;
};

void Program::add(const Unit& unit, const UnitUses& uses, Linking linking, bool whole) {
  Joiner(*this, unit, uses).join(linking);
  for (const FileReading& reading : uses.readings) {
    const SourceFile& file = unit.files[reading.file];
    if (!whole && file.context) continue;
    const auto [known, added] = coverage_.try_emplace(file.identity, Coverage{reading.skipped});
    if (!added) known->second.skipped = common_lines(known->second.skipped, reading.skipped);
  }
  for (const Location macro : uses.expanded_macros) {
    if (const auto known = coverage_.find(unit.files[macro.file].identity); known != coverage_.end())
      known->second.expanded_macros.insert(macro.line);
  }
}

EntityId Program::record_at(const RecordKey& key) const {
  const auto found = definitions_.find({key.file, key.line});
  if (found == definitions_.end()) return kNoEntity;
  // Several records may start on one line. A qualified name ends in the entity's.
  const auto named = std::ranges::find_if(found->second, [&](EntityId id) {
    return key.name == entities[id].name || key.name.ends_with("::" + entities[id].name);
  });
  if (named != found->second.end()) return *named;
  const auto nameless = [&](EntityId id) { return entities[id].name.empty(); };
  if (found->second.size() == 1) return found->second.front();
  return std::ranges::count_if(found->second, nameless) == 1 ? *std::ranges::find_if(found->second, nameless)
                                                             : kNoEntity;
}

std::vector<EntityId> Program::with_holders(EntityId record) const {
  std::vector<EntityId> all{record};
  std::unordered_set<EntityId> seen{record};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const EntityId holder : entities[all[i]].holders) {
      if (seen.insert(holder).second) all.push_back(holder);
    }
  }
  return all;
}

const Program::Coverage* Program::coverage_of(const std::string& identity) const {
  const auto found = coverage_.find(identity);
  return found == coverage_.end() ? nullptr : &found->second;
}

}  // namespace structlayout::usage
