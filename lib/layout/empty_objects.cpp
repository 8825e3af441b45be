#include <algorithm>

#include "layout/classes.h"
#include "model/format.h"

namespace structlayout {

EmptyObjects::EmptyObjects(Engine& engine, const Record& record) : engine_(engine) {
  for (const RecordId inner : engine.unit().records_within(record))
    largest_ = std::max(largest_, engine.layout(inner).as_base.largest_empty);
}

std::vector<EmptyObjects::Object> EmptyObjects::objects_of(const Field& field) const {
  const Type& element = engine_.unit().element(field.type);
  if (element.kind != TypeKind::record) return {};
  const Bits each = engine_.layout(element.index).size;
  return {{element.index, {}, each.zero() ? 0 : engine_.shape(field.type).size.count / each.count}};
}

bool EmptyObjects::each_empty(Object object, Bits until, const std::function<bool(RecordId, Bits)>& found) {
  const Record& record = engine_.unit().records[object.record];
  const RecordLayout& layout = engine_.layout(object.record);
  if (layout.as_base.largest_empty.zero()) return true;
  Bits at = object.offset;
  for (std::uint64_t left = object.count.value_or(1); left > 0 && at < until; --left, at += layout.size) {
    if (record.cxx.empty && !found(object.record, at)) return false;
    for (const Placement& placed : layout.members) {
      std::vector<Object> inner;
      if (placed.role == Role::field) inner = objects_of(record.fields[placed.index]);
      if (placed.role == Role::base || (placed.role == Role::virtual_base && object.count))
        inner = {{placed.index}};
      if (!inner.empty() &&
          !each_empty({inner.front().record, at + placed.offset, inner.front().count}, until, found))
        return false;
    }
  }
  return true;
}

bool EmptyObjects::fits(std::span<const Object> objects, Bits at) {
  return taken_.empty() || std::ranges::all_of(objects, [&](const Object& object) {
           return each_empty({object.record, at + object.offset, object.count},
                             taken_.rbegin()->first + Bits{1},
                             [&](RecordId id, Bits offset) { return !taken_.contains({offset, id}); });
         });
}

void EmptyObjects::add(std::span<const Object> objects, Bits at, bool overlaps) {
  constexpr std::size_t kMost = 100'000;
  for (const Object& object : objects) {
    each_empty({object.record, at + object.offset, object.count}, overlaps ? Bits{Bits::kMost} : largest_,
               [&](RecordId id, Bits offset) {
                 if (taken_.size() == kMost)
                   throw Error("limit", {}, text("it passes the limit of {} empty subobjects", kMost),
                               "flatten the hierarchy");
                 taken_.emplace(offset, id);
                 return true;
               });
  }
}

}  // namespace structlayout
