#include "reorder/search/suggestion.h"

#include <algorithm>
#include <unordered_map>

#include "layout/classes.h"
#include "layout/record_maker.h"
#include "reorder/search/separations.h"

namespace structlayout::reorder {
namespace {

// Code may reach the elements by stepping over the record's size, if that is where they start now.
Align flexible_align(layout::Engine& engine, RecordId id) {
  const layout::WorkingLayout& layout = engine.layout(id);
  const Unit& unit = engine.unit();
  const bool flush = !layout.members.empty() && layout.members.back().role == Role::field &&
                     layout.members.back().offset == layout.size &&
                     unit.bare(unit.records[id].fields.back().type).kind == TypeKind::array;
  return flush ? layout.rounding : Align{};
}

}  // namespace

std::uint64_t Suggestion::saving() const {
  std::uint64_t most = 0;
  for (const SizeChange& size : sizes) most = std::max(most, (size.now - size.best).bytes());
  return most;
}

Reordering::Reordering(std::vector<Instance> instances, PinRules rules)
    : instances_(std::move(instances)), wishes_(rules.wishes) {
  std::vector<std::string> all;
  for (const Instance& instance : instances_) {
    std::size_t at = 0;
    const std::vector<std::string> keys = instance.record().member_keys();
    for (std::size_t i = 0; i < keys.size(); ++i, ++at) {
      const auto known =
          &instance == instances_.data()
              ? all.end()
              : std::find(all.begin() + (at < all.size() && all[at] == keys[i] ? std::ptrdiff_t(at) : 0),
                          all.end(), keys[i]);
      if (known != all.end()) {
        at = known - all.begin();
        continue;
      }
      all.insert(all.begin() + std::ptrdiff_t(at), keys[i]);
      fields_.insert(fields_.begin() + std::ptrdiff_t(at),
                     {&instance.engine->unit(), &instance.record().fields[i], keys[i]});
    }
  }
  std::unordered_map<std::string_view, std::size_t> place_of;
  for (const std::string& key : all) place_of.emplace(key, place_of.size());
  for (const Instance& instance : instances_) {
    std::vector<std::size_t>& places = places_.emplace_back();
    for (const std::string& key : instance.record().member_keys()) places.push_back(place_of.at(key));
    add_lane(instance, places, rules);
  }
  puzzle_.blocks = blocks_of(fields_, rules, pins_);
}

void Reordering::add_lane(const Instance& instance, const std::vector<std::size_t>& places, PinRules& rules) {
  const layout::Parts parts = instance.engine->parts(instance.record());
  abis_.push_back(instance.engine->detached_abi());
  TargetLayout& lane = puzzle_.lanes.emplace_back(TargetLayout{abis_.back().get(), parts.frame});
  if (const Unit& unit = instance.engine->unit(); unit.cxx) {
    const layout::Assembly assembly = layout::assemble(*instance.engine, instance.record(), parts);
    lane.start = assembly.first_field;
    // Then more than the end of the last member bears on the size.
    exact_ &= std::ranges::none_of(assembly.members, [&](const layout::Placement& placed) {
      return placed.role == Role::virtual_base || placed.start == Start::distinct ||
             (placed.role == Role::field &&
              layout::overlapping_class(unit, instance.record().fields[placed.index]));
    });
  }
  lane.members.resize(fields_.size());
  for (std::size_t i = 0; i < parts.members.size(); ++i)
    lane.members[places[parts.fields[i]]] = parts.members[i];
  const unsigned line = instance.target->row.cache_line;
  lane.line = from_bytes(line);
  if (places.back() + 1 == fields_.size()) lane.last_align = flexible_align(*instance.engine, instance.id);
  for (const auto& [before, after] : tie_separations(*instance.engine, instance.id, line, rules.constraints))
    lane.rules.push_back({false, {places[before], places[after]}});
  for (const LineRequest& wish : line == 0 ? std::vector<LineRequest>() : rules.wishes) {
    LineRule& rule = lane.rules.emplace_back(LineRule{wish.together});
    for (const std::size_t place : places) {
      if (std::ranges::count(wish.members, fields_[place].key) != 0) rule.members.push_back(place);
    }
  }
}

void Reordering::search(std::uint64_t steps) { solution_ = smallest_order(puzzle_, steps); }

void Reordering::tidy(std::uint64_t steps) { solution_.order = preferred_order(puzzle_, solution_, steps); }

std::vector<std::size_t> Reordering::indices() const {
  std::vector<std::size_t> all;
  for (const std::size_t index : solution_.order) {
    for (std::size_t i = 0; i < puzzle_.blocks[index].count; ++i)
      all.push_back(puzzle_.blocks[index].first + i);
  }
  return all;
}

void Reordering::confirm() {
  std::uint64_t saved = 0;
  bool grew = false;
  for (std::size_t lane = 0; lane < instances_.size() && !std::ranges::is_sorted(solution_.order); ++lane) {
    const Bits now = instances_[lane].engine->layout(instances_[lane].id).size;
    const Bits best = instances_[lane].engine->lay_out(reordered(lane, indices())).size;
    grew |= best > now;
    saved += (now - std::min(now, best)).bytes();
  }
  solution_.proven &= (exact_ || fields_.size() == 1) && !grew && saved == solution_.saving;
  solution_.saving = grew ? 0 : saved;
  solution_.found &= !grew || !solution_.needed;
  if (grew || (saved == 0 && !solution_.needed)) std::ranges::sort(solution_.order);
}

Record Reordering::reordered(std::size_t lane, const std::vector<std::size_t>& order) const {
  Record record = instances_[lane].record();
  std::vector<const Field*> by_place(fields_.size());
  for (std::size_t i = 0; i < record.fields.size(); ++i)
    by_place[places_[lane][i]] = &instances_[lane].record().fields[i];
  record.fields.clear();
  for (const std::size_t place : order) {
    if (by_place[place] != nullptr) record.fields.push_back(*by_place[place]);
  }
  return record;
}

// Adjacent bit-fields are one memory location (C11 3.14), so two threads may not write them at once.
std::vector<std::string> Reordering::joined_bit_fields(const std::vector<std::size_t>& order) const {
  const auto is_bits = [&](std::size_t at) {
    return fields_[at].field->width && fields_[at].field->width->value != 0;
  };
  std::vector<std::size_t> location(fields_.size());
  for (std::size_t at = 1; at < fields_.size(); ++at)
    location[at] = is_bits(at) && is_bits(at - 1) ? location[at - 1] : at;
  std::vector<std::string> names;
  for (std::size_t at = 1; at < order.size(); ++at) {
    if (!is_bits(order[at - 1]) || !is_bits(order[at]) || location[order[at - 1]] == location[order[at]])
      continue;
    for (const std::size_t each : {order[at - 1], order[at]}) {
      if (names.empty() || names.back() != fields_[each].field->name)
        names.push_back(fields_[each].field->name);
    }
  }
  return names;
}

Suggestion Reordering::suggestion() const {
  const Record& first = instances_.front().record();
  Suggestion made{.name = first.name,
                  .title = first.title(),
                  .place = instances_.front().engine->unit().place(first.where),
                  .wishes = wishes_,
                  .wished = solution_.needed && solution_.found,
                  .unmet = !solution_.found,
                  .proven = solution_.proven,
                  .pins = pins_};
  made.indices = indices();
  made.joined = joined_bit_fields(made.indices);
  for (std::size_t lane = 0; lane < instances_.size(); ++lane) {
    const auto& [engine, id, target] = instances_[lane];
    const Bits now = engine->layout(id).size;
    Bits best = now;
    if (solution_.saving != 0 || made.wished) {
      const Record record = reordered(lane, made.indices);
      const layout::WorkingLayout layout = engine->lay_out(record);
      best = layout.size;
      if ((now - best).bytes() > made.saving() || (made.wished && made.views.empty())) {
        layout::RecordMaker maker(*engine, layout::Detail::nested);
        made.views = {maker.make(id), maker.make(record, layout)};
        made.viewed_on = target;
      }
    }
    made.sizes.push_back({target, now, best, engine->dialect().platform.pointer_size});
  }
  const std::vector<bool> moved = moved_in(made.indices);
  for (std::size_t at = 0; at < made.indices.size(); ++at) {
    made.order.push_back(fields_[made.indices[at]].field->name);
    made.keys.push_back(fields_[made.indices[at]].key);
    if (moved[at] && made.indices[at] != at) made.moved.push_back(made.order.back());
  }
  return made;
}

std::uint64_t quick_saving(const Instance& instance, std::uint64_t steps) {
  const layout::WorkingLayout& layout = instance.engine->layout(instance.id);
  if (instance.record().is_union() || layout.padding < layout.rounding.bits() || layout.members.size() < 2)
    return 0;
  if (const auto& recorded = instance.record().recorded; recorded && !recorded->provenance.reproduced)
    return 0;
  if (instance.record().fields.empty() || std::ranges::any_of(instance.record().fields, &Field::is_volatile))
    return 0;
  Reordering reordering({instance}, {});
  reordering.search(steps);
  if (instance.engine->unit().cxx) reordering.confirm();
  return reordering.saving();
}

}  // namespace structlayout::reorder
