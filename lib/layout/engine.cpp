#include "layout/engine.h"

#include <algorithm>
#include <utility>

#include "layout/classes.h"
#include "layout/holes.h"
#include "layout/recorded.h"
#include "support/format.h"

namespace structlayout::layout {
namespace {

std::unique_ptr<Abi> make_abi(const Dialect& dialect, Switches& rules) {
  return dialect.platform.microsoft_abi ? make_microsoft_abi(dialect, rules)
                                        : make_system_v_abi(dialect, rules);
}

// `packed` on a class does not reach a member that is neither POD nor packed itself.
void spare_non_pod(Engine& engine, const Record& record, Parts& parts) {
  const Unit& unit = engine.unit();
  // GCC looks into arrays too, and a class that spares a member no longer counts as packed.
  const auto spares = [&](TypeId id) {
    const Type& type = unit.element(id);
    if (type.kind == TypeKind::reference) return engine.rules().on(Rule::reference_not_packed);
    if (type.va_list_word) return engine.rules().on(Rule::va_list_not_pod);
    if (type.kind != TypeKind::record || engine.layout(type.index).as_base.pod) return false;
    const bool by_clang = unit.record_of(id) && unit.records[type.index].packed == Record::Packed::no;
    return engine.rules().pick(Rule::non_pod_unpacks_class, !engine.layout(type.index).packed, by_clang);
  };
  std::vector<bool> spared;
  spared.reserve(parts.fields.size());
  for (const std::uint32_t index : parts.fields) spared.push_back(spares(record.fields[index].type));
  if (std::ranges::count(spared, true) == 0) return;
  parts.frame.packed = false;
  parts.spares_non_pod = true;
  for (std::size_t i = 0; i < spared.size(); ++i) parts.members[i].packed |= !spared[i];
}

// The padding in the first `size` bits of a class, of which `nested` lies within its members.
Bits padding_before(const WorkingLayout& layout, Bits size, Bits nested) {
  Bits total;
  for (const Hole& hole : layout.holes) {
    if (hole.offset >= size) break;
    total += std::min(hole.end(), size) - hole.offset;
  }
  return std::min(size, total + nested);
}

Error too_deep() {
  return {
      "limit", {}, text("types nest deeper than the limit of {}", limits::kTypeDepth), "flatten the types"};
}

// An error that only this dialect's numbers bring about: Clang, with its own, accepted the text.
Error bad_constant(std::string_view what, std::int64_t value, const Dialect& dialect) {
  return {"constant",
          {},
          text("{} is {} under {}'s layout", what, value, proper_name(dialect.compiler)),
          "check the sizeof, _Alignof or offsetof in it"};
}

}  // namespace

// Guards the stack while one type is worked out, and notes how deep that type is and which rules it uses.
class Engine::Descent {
 public:
  explicit Descent(Engine& engine)
      : engine_(engine),
        outer_deepest_(std::exchange(engine.deepest_, 0)),
        outer_rules_(engine.rules().exchange_used({})) {
    ++engine_.depth_;
  }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() {
    --engine_.depth_;
    engine_.deepest_ = outer_deepest_;
    engine_.rules().exchange_used(outer_rules_);
  }

 private:
  Engine& engine_;
  unsigned outer_deepest_;
  RuleSet outer_rules_;
};

Engine::Engine(const Unit& unit, const Dialect& dialect, Mode mode)
    : unit_(unit),
      dialect_(dialect),
      mode_(mode),
      rules_(std::make_unique<Switches>(dialect.rules, mode.off)),
      abi_(make_abi(dialect, *rules_)) {}

std::shared_ptr<const Abi> Engine::detached_abi() const {
  struct Detached {
    Switches rules;
    std::unique_ptr<Abi> abi;
  };
  const auto made = std::make_shared<Detached>(Detached{{dialect_.rules, mode_.off}, nullptr});
  made->abi = make_abi(dialect_, made->rules);
  return {made, made->abi.get()};
}

const WorkingLayout& Engine::layout(RecordId id) { return *worked_out(unit_.records[id].type).layout; }

RuleSet Engine::rules_behind(RecordId id) { return worked_out(unit_.records[id].type).rules; }

const Shape& Engine::shape(TypeId id) { return worked_out(id).shape; }

const Engine::Kept& Engine::worked_out(TypeId id) {
  auto found = types_.find(id);
  if (found == types_.end()) {
    // A refusal is kept too, or each record of a long chain would descend to it again.
    if (const auto refusal = refused_.find(id); refusal != refused_.end()) {
      const Diagnostic& why = refusal->second;
      throw Error(why.code, why.place, why.message, why.next_step);
    }
    const Type& type = unit_.types[id];
    try {
      const Descent descent(*this);
      if (depth_ > limits::kTypeDepth) throw too_deep();
      Kept made;
      made.shape = make_shape(type, made);
      if (const std::optional<Substitute>& other = type.substitute; other && rules_->on(other->rule)) {
        const Shape& instead = shape(other->type);
        if (!other->only_raises || instead.align > made.shape.align) made.shape = instead;
      }
      made.rules = rules_->used();
      made.depth = deepest_ + 1;
      if (made.depth > limits::kTypeDepth) throw too_deep();
      found = types_.emplace(id, std::move(made)).first;
    } catch (Error& error) {
      if (type.kind == TypeKind::record && error.diagnostic.place.file.empty()) {
        const Record& record = unit_.records[type.index];
        error.diagnostic.place = unit_.place(record.where);
        error.diagnostic.message = text("{}: {}", record.title(), error.diagnostic.message);
      }
      // Part of the way down, a limit may be the descent's and not this type's.
      if (error.diagnostic.code != "limit" || depth_ == 0) refused_.emplace(id, error.diagnostic);
      throw;
    }
  }
  deepest_ = std::max(deepest_, found->second.depth);
  rules_->use(found->second.rules);
  return found->second;
}

Align Engine::named_align(const Record& record, const WorkingLayout& layout) {
  const bool realigned =
      record.naming == Record::Naming::typedef_name && record.aliases.front().type != record.type;
  return realigned ? shape(record.aliases.front().type).reported : layout.align;
}

Shape Engine::make_shape(const Type& type, Kept& kept) {
  const auto count = [&]() -> std::optional<std::uint64_t> {
    if (!type.count) return std::nullopt;
    const std::int64_t bound = value(*type.count);
    if (bound < 0) throw bad_constant("an array bound", bound, dialect_);
    return bound;
  };
  switch (type.kind) {
    case TypeKind::void_type:
    case TypeKind::function: return Shape::plain(Bits{8}, Align{});  // As GNU C measures them.
    case TypeKind::complex: return abi_->complex(shape(type.inner));
    case TypeKind::atomic: return abi_->atomic(shape(type.inner));
    case TypeKind::vector:
      return abi_->vector(unit_.bare(type.inner), shape(type.inner), count().value_or(1));
    case TypeKind::aligned_alias: return abi_->alias(shape(type.inner), requested(type.aligned));
    case TypeKind::enumeration: return make_enum(unit_.enums[type.index]);
    case TypeKind::array: {
      const Type& element = unit_.bare(as_taken(type.inner));
      const TypeId plain = element.kind == TypeKind::atomic ? element.inner : type.inner;
      return abi_->array(shape(type.inner), shape(plain), count());
    }
    case TypeKind::record: {
      Shape made;
      const Record& record = unit_.records[type.index];
      const bool taken_as_is = record.recorded && !record.recorded->provenance.reproduced;
      kept.layout = std::make_unique<WorkingLayout>(taken_as_is ? as_recorded(*this, record, made)
                                                                : lay_out(record, made));
      if (taken_as_is) explain(record, *kept.layout);
      return made;
    }
    default: return abi_->scalar(type);
  }
}

TypeId Engine::as_taken(TypeId id) {
  const std::optional<Substitute>& other = unit_.types[id].substitute;
  return other && rules_->on(other->rule) ? other->type : id;
}

Shape Engine::make_enum(const Enum& declared) {
  const bool by_default =
      !dialect_.options.short_enums && declared.underlying != declared.without_short_enums;
  const TypeId underlying =
      by_default && rules_->undone(Rule::short_enums) ? declared.without_short_enums : declared.underlying;
  return abi_->enumeration(shape(underlying), requested(declared.aligned));
}

std::vector<Requested> Engine::requested(const AlignRequests& requests) {
  std::vector<Requested> found;
  for (const AlignRequest& request : requests) {
    const std::int64_t bytes = value(request.bytes);
    if (bytes == 0) continue;  // _Alignas(0) asks for nothing.
    if (bytes < 0 || !std::has_single_bit(static_cast<std::uint64_t>(bytes)) ||
        bytes > (std::int64_t{1} << 32)) {
      throw bad_constant("an alignment", bytes, dialect_);
    }
    found.push_back({Align{static_cast<std::uint64_t>(bytes)}, request.site});
  }
  return found;
}

Member Engine::make_member(const Field& field) {
  Member member{.shape = shape(field.type), .packed = field.packed, .named = !field.name.empty()};
  if (field.packed_too_early && rules_->on(Rule::attribute_before_mode)) member.packed = false;
  if (field.width) {
    const std::int64_t width = value(*field.width);
    if (width < 0 || Bits{static_cast<std::uint64_t>(width)} > member.shape.size ||
        (width == 0 && member.named)) {
      throw bad_constant(text("the width of '{}'", field.name), width, dialect_);
    }
    member.width = Bits{static_cast<std::uint64_t>(width)};
  }
  const Type& type = unit_.bare(field.type);
  member.flexible = type.kind == TypeKind::array && !type.count;
  const Type& element = unit_.element(field.type);
  if (element.kind == TypeKind::integer || element.kind == TypeKind::floating)
    member.builtin_size = element.size;
  if (!field.aligned.empty()) abi_->declare(member, requested(field.aligned));
  return member;
}

bool Engine::is_present(const Field& field) {
  if (field.presence == Field::Presence::gcc_headers) return !rules_->undone(Rule::max_align_float128);
  const bool by_default = field.presence == Field::Presence::ms_extension && !dialect_.options.ms_extensions;
  return !by_default || !rules_->undone(Rule::ms_anonymous_member);
}

Parts Engine::parts(const Record& record) {
  if (!record.unsupported.empty()) {
    throw Error("not-modelled", {}, text("it uses {}, which is not modelled", record.unsupported),
                "name only the other records with -r, or leave out this file with --exclude");
  }
  Parts parts{.frame = abi_->frame(record, requested(record.aligned))};

  parts.members.reserve(record.fields.size());
  parts.fields.reserve(record.fields.size());
  for (std::uint32_t index = 0; index < record.fields.size(); ++index) {
    if (!is_present(record.fields[index])) continue;
    parts.members.push_back(make_member(record.fields[index]));
    parts.fields.push_back(index);
  }
  if (unit_.cxx && parts.frame.packed && !dialect_.platform.microsoft_abi && !dialect_.platform.packs_non_pod)
    spare_non_pod(*this, record, parts);
  return parts;
}

WorkingLayout Engine::lay_out(const Record& record) {
  Shape unused;
  return lay_out(record, unused);
}

WorkingLayout Engine::lay_out(const Record& record, Shape& shape) {
  const Parts parts = this->parts(record);
  const Frame& frame = parts.frame;
  const ByteOrder native = dialect_.platform.byte_order;
  WorkingLayout layout{
      .pack = frame.pack,
      .packed = frame.packed,
      .byte_order = rules_->pick(Rule::scalar_storage_order, record.storage_order.value_or(native), native)};
  Assembly assembly = assemble(*this, record, parts);
  const Cursor& cursor = assembly.last;
  const Closing& closing = assembly.closing;
  layout.members = std::move(assembly.members);
  layout.as_base = assembly.as_base;
  for (const Placement& placed : layout.members)
    layout.strictest = std::max(layout.strictest, placed.natural);
  shape = abi_->record(frame, parts.members, cursor, closing);

  // No compiler makes an object that ptrdiff_t cannot span.
  const std::uint64_t pointer = dialect_.platform.pointer_size.count;
  if (pointer < 64 && closing.size.bytes() >> (pointer - 1) != 0) {
    throw Error("limit", {}, text("{} bytes is too large for a {}-bit target", closing.size.bytes(), pointer),
                "check the array bounds");
  }
  layout.size = closing.size;
  layout.align = shape.reported;
  layout.rounding = closing.rounding;
  layout.declared_rounding = frame.declared > cursor.align;
  explain(record, layout);
  return layout;
}

void Engine::explain(const Record& record, WorkingLayout& layout) {
  if (!mode_.explain || !record.complete) return;
  layout.holes = find_holes(unit_, record, layout,
                            [this](RecordId id) -> const WorkingLayout& { return this->layout(id); });
  for (const Hole& hole : layout.holes)
    layout.padding += hole.tail && layout.virtual_bases_unplaced ? Bits{} : hole.size;
  count_nested_padding(record, layout);
}

// In a union one member's padding may be another's data, so only a sole member's counts.
void Engine::count_nested_padding(const Record& record, WorkingLayout& outer) {
  if (record.is_union() && outer.members.size() > 1) return;
  Bits& total = outer.nested_padding;
  for (const Placement& placed : outer.members) {
    if (is_base(placed.role)) {
      // The virtual bases of a base are members of the outermost class, so they count only there.
      const WorkingLayout& base = layout(placed.index);
      const Bits own = padding_before(base, placed.size, base.nested_padding - base.virtual_base_padding);
      total += own;
      if (placed.role == Role::virtual_base) outer.virtual_base_padding += own;
    }
    if (placed.role != Role::field) continue;
    const Field& field = record.fields[placed.index];
    const Type& element = unit_.element(field.type);
    if (element.kind != TypeKind::record) continue;
    const WorkingLayout& inner = layout(element.index);
    if (inner.size.zero()) continue;
    const Bits each = field.anonymous_record() ? inner.nested_padding : inner.padding + inner.nested_padding;
    total += placed.size < inner.size ? padding_before(inner, placed.size, inner.nested_padding)
                                      : each * (placed.size.count / inner.size.count);
  }
}

}  // namespace structlayout::layout
