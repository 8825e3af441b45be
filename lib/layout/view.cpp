#include "layout/view.h"

#include "layout/engine.h"
#include "model/format.h"

namespace structlayout {
namespace {

void collect_leaves(const std::vector<MemberView>& members, std::vector<const MemberView*>& out) {
  for (const MemberView& member : members) {
    if (member.anonymous) {
      collect_leaves(member.members, out);
    } else {
      out.push_back(&member);
    }
  }
}

}  // namespace

std::string MemberView::declaration() const {
  std::string out = type.declare(name);
  if (bit_field) out += " : " + std::to_string(size.count);
  return out;
}

const char* to_string(Verdict::Kind kind) {
  switch (kind) {
    case Verdict::Kind::agrees: return "agrees";
    case Verdict::Kind::differs: return "differs";
    case Verdict::Kind::mismatch: break;
  }
  return "mismatch";
}

std::string RecordView::packing() const {
  std::string out = packed ? "packed" : "";
  if (!pack || pack_origin == Pack::Origin::none) return out;
  append(out, "{}ZP {}", packed ? ", " : "", pack->bytes());
  if (pack_origin == Pack::Origin::pragma) out += " from " + to_string(pack_place);
  return out;
}

std::vector<const MemberView*> leaves(const std::vector<MemberView>& members) {
  std::vector<const MemberView*> out;
  out.reserve(members.size());
  collect_leaves(members, out);
  return out;
}

RecordView Viewer::view(RecordId id) { return view(engine_.unit().records[id], engine_.layout(id)); }

RecordView Viewer::view(const Record& record, const RecordLayout& layout) {
  const Unit& unit = engine_.unit();
  RecordView made{.kind = record.kind,
                  .name = record.name,
                  .title = record.title(),
                  .spelling = record.spelling,
                  .scoped_in_cxx = record.scoped_in_cxx,
                  .place = unit.place(record.where),
                  .size = layout.size,
                  .align = engine_.named_align(record, layout),
                  .pack_origin = layout.pack.origin,
                  .pack = layout.pack.value,
                  .packed = layout.packed,
                  .byte_order = layout.byte_order,
                  .pointer_size = unit.platform.pointer_size,
                  .members = members(record, layout, {}),
                  .holes = layout.holes,
                  .padding = layout.padding,
                  .nested_padding = layout.nested_padding};
  if (layout.pack.origin == Pack::Origin::pragma) made.pack_place = unit.place(layout.pack.where);
  for (const Alias& alias : record.aliases) {
    if (record.naming == Record::Naming::typedef_name && alias.name == record.name) continue;
    made.aliases.push_back(alias.name);
    const Align own = alias.type == record.type ? layout.align : engine_.shape(alias.type).reported;
    if (own != made.align) made.realigned_aliases.emplace_back(alias.name, own);
  }
  return made;
}

std::vector<MemberView> Viewer::members(const Record& record, const RecordLayout& layout, Bits base) {
  const Unit& unit = engine_.unit();
  std::vector<MemberView> out;
  out.reserve(layout.members.size());
  for (const Placement& placed : layout.members) {
    MemberView& member = out.emplace_back(MemberView{.role = placed.role,
                                                     .offset = base + placed.offset,
                                                     .size = placed.size,
                                                     .natural = placed.natural,
                                                     .align = placed.align,
                                                     .cause = placed.cause,
                                                     .start = placed.start});
    if (layout.pack.origin != Pack::Origin::none || placed.align < placed.natural)
      member.pack = layout.pack.value;
    const Field& field = record.fields[placed.index];
    const Type& element = unit.element(field.type);
    member.name = field.name;
    member.nameable = field.nameable;
    member.element = element.kind;
    member.element_size = engine_.shape(&element - unit.types.data()).size;
    member.type = unit.spellings[field.spelling];
    member.bit_field = field.width.has_value();
    member.flexible = unit.bare(field.type).kind == TypeKind::array && !unit.bare(field.type).count;
    member.anonymous = field.anonymous_record();
    if (member.anonymous) {
      const Record& inner = unit.records[element.index];
      if (inner.naming == Record::Naming::anonymous) member.type = {keyword(inner.kind)};
      member.members = members(inner, engine_.layout(element.index), member.offset);
    } else if (nested_ == Nested::open && element.kind == TypeKind::record) {
      member.nested = shared_view(element.index);
    }
  }
  return out;
}

std::shared_ptr<const RecordView> Viewer::shared_view(RecordId id) {
  if (const auto found = shared_.find(id); found != shared_.end()) return found->second;
  auto made = std::make_shared<const RecordView>(view(id));
  return shared_[id] = made;
}

}  // namespace structlayout
