// Bytes that have two types: in a union, or after a cast or a copy from one record to another. A pointer that
// is stored there as one type can be read as the other, with no cast of the pointer itself.
#include "frontend/uses/entities.h"
#include "frontend/uses/trails.h"
#include "support/format.h"

namespace structlayout::frontend {
namespace {

constexpr std::size_t kMostWordsInUnion = 1024;  // Each is compared with each other.

clang::QualType element_of(const clang::FieldDecl& field) {
  return field.getASTContext().getBaseElementType(field.getType());
}

bool holds_pointers(const clang::FieldDecl& field) { return element_of(field)->isPointerType(); }

// A flexible array has no end.
std::uint64_t bits_in(const clang::FieldDecl& field) {
  return field.getType()->isIncompleteType() ? UINT64_MAX / 2
                                             : field.getASTContext().getTypeSize(field.getType());
}

bool may_hold_address(const clang::FieldDecl& field) {
  const clang::ASTContext& context = field.getASTContext();
  return holds_pointers(field) ||
         (element_of(field)->isIntegerType() && bits_in(field) >= context.getTypeSize(context.VoidPtrTy));
}

}  // namespace

// The members of an object, at any depth, that can hold an address. Each has one range of bits, which covers
// all the places where it lies.
struct Trails::Words {
  struct Range {
    std::uint64_t begin;
    std::uint64_t end;
  };
  llvm::MapVector<const clang::FieldDecl*, Range> ranges;

  explicit Words(const clang::FieldDecl& field) { add(field, 0, 0); }
  explicit Words(const clang::RecordDecl& record) { add(record, 0, 0); }

 private:
  // The object starts anywhere from `first` to `last`, as an element of an array does.
  void add(const clang::RecordDecl& record, std::uint64_t first, std::uint64_t last) {
    const clang::ASTContext& context = record.getASTContext();
    // A record that comes again may lie anywhere. So no record is walked more than twice.
    const unsigned visits = ++visits_[&record];
    if (visits > 2) return;
    if (visits == 2) std::tie(first, last) = std::pair(0, UINT64_MAX / 4);
    if (const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(&record)) {
      for (const clang::CXXBaseSpecifier& base : derived->bases()) {
        if (const clang::RecordDecl* inner = record_in(base.getType()))
          add(*inner, first, last + context.getTypeSize(context.getRecordType(&record)));
      }
    }
    for (const clang::FieldDecl* field : record.fields()) {
      const std::uint64_t offset = context.getFieldOffset(field);
      add(*field, first + offset, last + offset);
    }
  }

  void add(const clang::FieldDecl& field, std::uint64_t first, std::uint64_t last) {
    if (const clang::RecordDecl* inner = record_in(field.getType())) {
      add(*inner, first,
          field.getType()->isArrayType() ? std::min(last + bits_in(field), UINT64_MAX / 4) : last);
    } else if (may_hold_address(field)) {
      ranges[&field] = {first, last + bits_in(field)};
    }
  }

  llvm::DenseMap<const clang::RecordDecl*, unsigned> visits_;
};

Trails::Touch Trails::touch_of(const clang::Expr& object) const {
  const clang::Stmt* user = code_.parent(&object);
  if (const auto* cast = llvm::dyn_cast_or_null<clang::CastExpr>(user))
    return cast->getCastKind() == clang::CK_LValueToRValue ? Touch::read : Touch::either;
  const auto* binary = llvm::dyn_cast_or_null<clang::BinaryOperator>(user);
  const bool is_set = binary != nullptr && binary->getOpcode() == clang::BO_Assign &&
                      binary->getLHS()->IgnoreParens() == &object;
  return is_set ? Touch::write : Touch::either;
}

// Each acts as if the member were cast to or from a `void *` in that slot.
void Trails::store_word(const clang::FieldDecl& field, Slot slot, clang::SourceLocation at) {
  if (const clang::RecordDecl* record = record_pointed_to(element_of(field))) {
    const Slot address = entities_.temporary(at);
    flow(entities_[entities_.of(*record)].self, address);
    flow(address, slot);
  } else if (holds_pointers(field)) {
    flow(member_slot(field, at), slot);
  } else {
    use(slot, Use::from_number, at);
  }
}

void Trails::load_word(const clang::FieldDecl& field, Slot slot, clang::SourceLocation at) {
  if (const clang::RecordDecl* record = record_pointed_to(element_of(field))) {
    use(slot, Use::read_as, at, "an overlap", 0, entities_.of(*record));
  } else if (holds_pointers(field)) {
    flow(slot, member_slot(field, at));
  } else {
    use(slot, Use::to_number, at, text("bytes that are also the number `{}`", field.getNameAsString()));
  }
}

// A union's own members share one slot. Which of them the code sets, and which it reads, can be seen.
void Trails::touch_in_union(const clang::FieldDecl& field, Touch touch, clang::SourceLocation at) {
  const clang::RecordDecl& parent = *field.getParent();
  if (!parent.isUnion() || is_system(field) || needs_slot(field.getType()) || !may_hold_address(field))
    return;
  if (touch != Touch::read) store_word(field, entities_.slot_of(field), at);
  if (touch != Touch::write) load_word(field, entities_.slot_of(field), at);
}

// Code can reach a struct in a union through a pointer, so each member of that struct counts as set and as
// read.
void Trails::follow_union(const clang::RecordDecl& record) {
  if (record_in(log_.context.getRecordType(&record)) != &record) return;
  std::vector<Words> members;
  std::size_t count = 0;
  for (const clang::FieldDecl* field : record.fields()) {
    count += members.emplace_back(*field).ranges.size();
    if (members.back().ranges.empty()) members.pop_back();
  }
  if (count > kMostWordsInUnion) return lose_words(Words(record), record.getLocation());
  for (const Words& stored : members) {
    for (const Words& loaded : members) {
      if (&stored != &loaded) overlap(stored, loaded, record.getLocation());
    }
  }
}

void Trails::lose_words(const Words& words, clang::SourceLocation at) {
  constexpr const char* kWhere = "a union with too many members to follow";
  const Slot bytes = made_by(Use::foreign, at, kWhere);
  use(bytes, Use::lost, at, kWhere);
  for (const auto& [field, range] : words.ranges) {
    store_word(*field, bytes, at);
    load_word(*field, bytes, at);
  }
}

void Trails::reinterpret(clang::QualType from, clang::QualType to, clang::SourceLocation at) {
  const clang::RecordDecl* source = from.isNull() ? nullptr : record_in(from);
  const clang::RecordDecl* target = to.isNull() ? nullptr : record_in(to);
  if (source != nullptr && target != nullptr && source != target && overlaps_.insert({source, target}).second)
    overlap(Words(*source), Words(*target), at);
}

void Trails::overlap(const Words& stored, const Words& loaded, clang::SourceLocation at) {
  const auto in_own_union = [&](const clang::FieldDecl* field) {
    return field->getParent()->isUnion() && !is_system(*field);
  };
  for (const auto& [from, here] : stored.ranges) {
    for (const auto& [to, there] : loaded.ranges) {
      const clang::RecordDecl* pointee = record_pointed_to(element_of(*from));
      const bool keeps_type =
          pointee != nullptr && clang::declaresSameEntity(pointee, record_pointed_to(element_of(*to)));
      if (here.end <= there.begin || there.end <= here.begin || from == to || keeps_type ||
          (!holds_pointers(*from) && !holds_pointers(*to)) ||
          (in_own_union(from) && from->getParent() == to->getParent()) ||
          !overlaps_.insert({from, to}).second)
        continue;
      const Slot bytes = entities_.temporary();
      in_own_union(from) ? flow(entities_.slot_of(*from), bytes) : store_word(*from, bytes, at);
      in_own_union(to) ? flow(bytes, entities_.slot_of(*to)) : load_word(*to, bytes, at);
    }
  }
}

}  // namespace structlayout::frontend
