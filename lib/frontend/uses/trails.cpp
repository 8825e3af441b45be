#include "frontend/uses/trails.h"

#include <utility>

#include "frontend/uses/inactive_code.h"
#include "frontend/uses/pointers.h"
#include "support/format.h"

namespace structlayout::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

bool starts_with_record(const clang::RecordDecl& outer, const clang::RecordDecl& inner) {
  const clang::RecordDecl* first = outer.getDefinition();
  while (first != nullptr && first->getCanonicalDecl() != inner.getCanonicalDecl())
    first = first->field_empty() ? nullptr : record_in(first->field_begin()->getType());
  return first != nullptr;
}

// A number that is only compared, or of which only the low bits are kept, cannot lead back to the object.
bool is_only_tested(const clang::Expr& number, const Code& code, const clang::ASTContext& context) {
  constexpr std::int64_t kPage = 4096;
  const clang::Stmt* user = code.parent(&number);
  while (llvm::isa_and_nonnull<clang::CastExpr>(user)) user = code.parent(user);
  const auto* binary = llvm::dyn_cast_or_null<clang::BinaryOperator>(user);
  if (binary == nullptr) return false;
  const std::optional<std::int64_t> mask = constant_of(*binary->getRHS(), context);
  const bool masks = binary->getOpcode() == clang::BO_And || binary->getOpcode() == clang::BO_Rem;
  return binary->isComparisonOp() || (masks && mask && *mask >= 0 && *mask <= kPage);
}

// An expression that has the value of the one within it.
const clang::Expr* wrapped_in(const clang::Expr& expr) {
  if (const clang::Expr* inner = expr.IgnoreParens(); inner != &expr) return inner;
  if (const auto* full = dyn_cast<clang::FullExpr>(&expr)) return full->getSubExpr();
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(&expr))
    return temporary->getSubExpr();
  if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(&expr)) return opaque->getSourceExpr();
  if (const auto* implied = dyn_cast<clang::CXXDefaultArgExpr>(&expr)) return implied->getExpr();
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(&expr)) return literal->getInitializer();
  return nullptr;
}

}  // namespace

void Trails::flow(Slot from, Slot to, Flow::Kind kind) {
  if (from != kNoSlot && to != kNoSlot && from != to && flows_.insert({from, to}).second)
    out_.flows.push_back({from, to, kind});
}

// What is later stored through one copy of a `void **`, or through a reference, shows through the other.
void Trails::assign(Slot from, Slot to, clang::QualType type, Flow::Kind kind) {
  if (from == kNoSlot || to == kNoSlot) return;
  flow(from, to, kind);
  if (type->isReferenceType() && !type->getPointeeType().isConstQualified()) flow(to, from);
  if (type->isPointerType() && needs_slot(type->getPointeeType()) &&
      !type->getPointeeType().isConstQualified())
    flow(contents_of(to), contents_of(from));
}

void Trails::use(Slot slot, Use kind, clang::SourceLocation at, std::string what, std::uint64_t bytes,
                 EntityId entity, Slot callee) {
  if (slot != kNoSlot && uses_.emplace(slot, kind, bytes, entity, callee).second)
    out_.uses.push_back({kind, slot, log_.locations.of(at), std::move(what), bytes, entity, callee});
}

Slot Trails::made_by(Use kind, clang::SourceLocation at, std::string what) {
  const Slot slot = entities_.temporary();
  use(slot, kind, at, std::move(what));
  return slot;
}

void Trails::follow(const clang::Decl& decl) {
  if (const auto* variable = dyn_cast<clang::VarDecl>(&decl);
      variable != nullptr && variable->hasInit() && !isa<clang::ParmVarDecl>(variable)) {
    const clang::QualType type = variable->getType();
    const Slot first = value(variable->getInit());
    if (needs_slot(type)) {
      assign(first, entities_.slot_of(*variable), type);
    } else if (type->isArrayType() && log_.context.getBaseElementType(type)->isIntegerType()) {
      use(entities_.slot_of(*variable), Use::foreign, decl.getLocation(),
          text("the array `{}`", variable->getNameAsString()));
    }
  }
  if (const auto* field = dyn_cast<clang::FieldDecl>(&decl);
      field != nullptr && field->hasInClassInitializer()) {
    if (const Slot first = value(field->getInClassInitializer()); first != kNoSlot)
      assign(first, entities_.slot_of(*field), field->getType());
  }
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&decl)) follow_function(*function);
  if (const auto* record = dyn_cast<clang::RecordDecl>(&decl); record != nullptr && record->isUnion())
    follow_union(*record);
}

void Trails::lose_in_branch(const clang::FunctionDecl& function, clang::SourceRange branch) {
  const llvm::StringMap<clang::SourceLocation> names = names_used_in(branch, log_.context);
  for (const clang::Decl* decl : function.decls()) {
    const auto* variable = dyn_cast<clang::VarDecl>(decl);
    if (variable == nullptr || variable->getIdentifier() == nullptr || !needs_slot(variable->getType()))
      continue;
    if (const auto name = names.find(variable->getName()); name != names.end())
      use(entities_.slot_of(*variable), Use::lost, name->second, "an inactive #if branch");
  }
}

void Trails::walk(const clang::Stmt* stmt) {
  if (stmt == nullptr || isa<clang::DeclStmt>(stmt)) return;  // follow() is given each variable.
  if (const auto* expr = dyn_cast<clang::Expr>(stmt)) {
    value(expr);
  } else if (const auto* returned = dyn_cast<clang::ReturnStmt>(stmt)) {
    const Slot result = value(returned->getRetValue());
    if (result != kNoSlot && function_ != nullptr)
      assign(result, entities_.result(entities_.of(*function_)), function_->getReturnType());
  } else if (isa<clang::AsmStmt>(stmt)) {
    for (const clang::Stmt* operand : stmt->children())
      use(address_in(*llvm::cast<clang::Expr>(operand)), Use::lost, stmt->getBeginLoc(), "assembly");
  } else {
    for (const clang::Stmt* child : stmt->children()) walk(child);
  }
}

Slot Trails::value(const clang::Expr* expr) {
  if (expr == nullptr || expr->isInstantiationDependent() ||
      isa<clang::UnaryExprOrTypeTraitExpr, clang::OffsetOfExpr, clang::ImplicitValueInitExpr,
          clang::StringLiteral, clang::PredefinedExpr, clang::CXXDefaultInitExpr,
          clang::CXXScalarValueInitExpr>(expr))
    return kNoSlot;
  if (const auto* cast = dyn_cast<clang::CastExpr>(expr)) return of_cast(*cast);
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(expr)) return of_name(*name);
  if (const clang::Expr* inner = wrapped_in(*expr)) return value(inner);
  if (const auto* member = dyn_cast<clang::MemberExpr>(expr)) return of_member(*member);
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(expr)) return of_unary(*unary);
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(expr)) return of_binary(*binary);
  if (const auto* call = dyn_cast<clang::CallExpr>(expr)) return of_call(*call);
  if (const auto* list = dyn_cast<clang::InitListExpr>(expr)) return of_list(*list);
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(expr))
    return pointee(stepped(*element->getBase(), *element->getIdx(), false), *element);
  return of_other(*expr);
}

Slot Trails::address_in(const clang::Expr& expr) {
  const Slot slot = value(&expr);
  const clang::QualType type = expr.getType();
  const clang::QualType pointer = type->isRecordType() ? log_.context.getPointerType(type) : type;
  if (!pointer->isPointerType() || pointer->isFunctionPointerType() || log_.is_past_the_end(expr))
    return slot;
  return converted(slot, pointer, log_.context.VoidPtrTy, expr.getExprLoc());
}

Slot Trails::of_name(const clang::DeclRefExpr& name) {
  if (const auto* function = dyn_cast<clang::FunctionDecl>(name.getDecl()))
    return take_address(*function, name.getExprLoc());
  if (const auto* binding = dyn_cast<clang::BindingDecl>(name.getDecl())) return value(binding->getBinding());
  const auto* variable = dyn_cast<clang::VarDecl>(name.getDecl());
  if (variable == nullptr) return kNoSlot;
  if (variable->hasGlobalStorage() && !is_system(*variable)) entities_[entities_.of(*variable)].used = true;
  const clang::QualType type = name.getType();
  if (!needs_slot(type) && (!type->isArrayType() || record_in(type) != nullptr)) return kNoSlot;
  return is_system(*variable)
             ? made_by(Use::foreign, name.getExprLoc(), text("`{}`", variable->getNameAsString()))
             : entities_.slot_of(*variable);
}

// The system's code reads and writes the members of its own records, such as `iov_base`.
Slot Trails::member_slot(const clang::FieldDecl& field, clang::SourceLocation at) {
  if (!is_system(field)) return entities_.slot_of(field);
  const std::string what = text("the system's member `{}`", field.getNameAsString());
  const Slot slot = made_by(Use::foreign, at, what);
  use(slot, Use::lost, at, what);
  return slot;
}

Slot Trails::of_member(const clang::MemberExpr& member) {
  value(member.getBase());
  const auto* field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (field != nullptr) touch_in_union(*field, touch_of(member), member.getExprLoc());
  const clang::QualType type = member.getType();
  if (!needs_slot(type) && (!type->isArrayType() || record_in(type) != nullptr)) return kNoSlot;
  if (const auto* variable = dyn_cast<clang::VarDecl>(member.getMemberDecl()))
    return entities_.slot_of(*variable);
  return field != nullptr ? member_slot(*field, member.getExprLoc()) : kNoSlot;
}

Slot Trails::pointer_to(Slot object) {
  if (object == kNoSlot) return kNoSlot;
  const Slot pointer = entities_.temporary();
  flow(object, contents_of(pointer));
  flow(contents_of(pointer), object);
  return pointer;
}

Slot Trails::pointee(Slot pointer, const clang::Expr& object) {
  const clang::QualType type = object.getType();
  if (pointer == kNoSlot) return kNoSlot;
  if (type->isFunctionType()) return pointer;
  if (type->isArrayType()) return needs_slot(type) ? contents_of(pointer) : pointer;
  if (!type->isIncompleteType() && !type->isSizelessType())
    use(pointer, Use::accessed, object.getExprLoc(), entities_.shape_of(type),
        log_.context.getTypeSizeInChars(type).getQuantity());
  return needs_slot(type) ? contents_of(pointer) : kNoSlot;
}

Slot Trails::with_member(Slot slot, const clang::MemberExpr& member) {
  const auto& field = *llvm::cast<clang::FieldDecl>(member.getMemberDecl());
  const clang::QualType type = field.getType();
  if (is_system(field) || field.getParent()->isUnion() || type->isReferenceType() || type->isIncompleteType())
    return slot;
  const Slot address = entities_.temporary(member.getExprLoc());
  flow(slot, address);
  if (slot != kNoSlot) flow(contents_of(address), contents_of(slot));
  out_.member_addresses.push_back(
      {entities_.of(*field.getParent()), key_of(field), address,
       static_cast<std::uint64_t>(log_.context.getTypeSizeInChars(type).getQuantity()), type->isArrayType()});
  return address;
}

// A step by an offsetof, or from a record's own pointer, is judged by search_offsets().
Slot Trails::stepped(const clang::Expr& base, const clang::Expr& step, bool backwards) {
  const Slot slot = value(&base);
  value(&step);
  if (slot == kNoSlot || record_pointed_to(without_casts(base).getType()) != nullptr) return kNoSlot;
  const std::optional<std::int64_t> distance = constant_of(step, log_.context);
  if (distance == 0) return slot;
  if (distance && mentions_offset(step, log_.context)) return kNoSlot;
  const bool leaves = distance && backwards != (*distance < 0);
  use(slot, leaves ? Use::stepped_back : Use::stepped, step.getExprLoc());
  if (!leaves) return slot;
  // What lies before an object is no part of it, but an array of pointers has the same contents there.
  return needs_slot(base.getType()->getPointeeType()) ? pointer_to(contents_of(slot)) : kNoSlot;
}

Slot Trails::of_unary(const clang::UnaryOperator& unary) {
  const clang::Expr& operand = *unary.getSubExpr()->IgnoreParens();
  if (unary.getOpcode() == clang::UO_AddrOf) {
    if (is_offsetof(unary, log_.context)) return kNoSlot;
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&operand))
      return stepped(*element->getBase(), *element->getIdx(), false);
    if (const auto* inner = dyn_cast<clang::UnaryOperator>(&operand);
        inner != nullptr && inner->getOpcode() == clang::UO_Deref)
      return value(inner->getSubExpr());
    const Slot address = needs_slot(operand.getType()) ? pointer_to(value(&operand)) : value(&operand);
    const clang::MemberExpr* member = member_addressed(unary);
    const bool scalar = !operand.getType()->isArrayType() && !operand.getType()->isRecordType();
    return member != nullptr && scalar ? with_member(address, *member) : address;
  }
  const Slot slot = value(&operand);
  if (unary.getOpcode() == clang::UO_Deref) return pointee(slot, unary);
  if (unary.isIncrementDecrementOp()) use(slot, Use::stepped, unary.getExprLoc());
  return needs_slot(unary.getType()) ? slot : kNoSlot;
}

Slot Trails::of_binary(const clang::BinaryOperator& binary) {
  const clang::Expr& left = *binary.getLHS();
  const clang::Expr& right = *binary.getRHS();
  if (binary.isAdditiveOp() && needs_slot(binary.getType())) {
    return left.getType()->isPointerType() ? stepped(left, right, binary.getOpcode() == clang::BO_Sub)
                                           : stepped(right, left, false);
  }
  const Slot target = value(&left);
  const Slot source = value(&right);
  if (!needs_slot(binary.getType())) return kNoSlot;
  if (binary.isCompoundAssignmentOp()) use(target, Use::stepped, binary.getExprLoc());
  if (binary.getOpcode() == clang::BO_Assign) assign(source, target, left.getType());
  return binary.isCompoundAssignmentOp() ? target : source;
}

Slot Trails::converted(Slot slot, clang::QualType from, clang::QualType to, clang::SourceLocation at) {
  const clang::RecordDecl* source = record_pointed_to(from);
  const clang::RecordDecl* target = record_pointed_to(to);
  if (source != nullptr) {
    if (target != nullptr && (starts_with_record(*source, *target) || starts_with_record(*target, *source)))
      return kNoSlot;
    slot = entities_.temporary(at);
    flow(entities_[entities_.of(*source)].self, slot);
    if (target == nullptr) return slot;
    // Whatever is done with the other type is now done with this record.
    flow(slot, entities_[entities_.of(*target)].self);
    reinterpret(from->getPointeeType(), to->getPointeeType(), at);
    reinterpret(to->getPointeeType(), from->getPointeeType(), at);
    if (is_system(*target)) use(slot, Use::lost, at, "a cast to the system's " + quoted(*target));
    if (source->getDefinition() != nullptr && target->getDefinition() != nullptr) return kNoSlot;
  }
  if (target != nullptr) {
    use(slot, Use::read_as, at, {}, 0, entities_.of(*target));
    return kNoSlot;
  }
  if (!needs_slot(from) || !needs_slot(to)) return slot;
  const clang::RecordDecl* stored = record_two_steps_away(from);
  const clang::RecordDecl* loaded = record_two_steps_away(to);
  if (slot == kNoSlot && stored == nullptr) return kNoSlot;
  const Slot result = entities_.temporary(stored != nullptr ? at : clang::SourceLocation());
  assign(slot, result, to,
         from->isVoidPointerType() == to->isVoidPointerType()
             ? Flow::Kind::copied
             : (from->isVoidPointerType() ? Flow::Kind::typed : Flow::Kind::untyped));
  if (stored != nullptr) flow(entities_[entities_.of(*stored)].self, contents_of(result));
  if (loaded == nullptr && needs_slot(to->getPointeeType())) loaded = stored;
  if (loaded != nullptr) use(contents_of(result), Use::read_as, at, {}, 0, entities_.of(*loaded));
  return result;
}

Slot Trails::of_cast(const clang::CastExpr& cast) {
  const clang::Expr& operand = *cast.getSubExpr();
  const clang::QualType from = operand.getType();
  const clang::QualType to = cast.getType();
  const clang::SourceLocation at = cast.getExprLoc();
  const clang::CastKind kind = cast.getCastKind();
  if (kind == clang::CK_PointerToIntegral && !is_only_tested(cast, code_, log_.context)) {
    use(address_in(operand), Use::to_number, at, "a cast to an integer");
    return kNoSlot;
  }
  Slot slot = value(&operand);
  if (kind == clang::CK_ArrayToPointerDecay) return needs_slot(from) ? pointer_to(slot) : slot;
  if (kind == clang::CK_LValueBitCast) {
    return pointee(converted(needs_slot(from) ? pointer_to(slot) : kNoSlot, log_.context.getPointerType(from),
                             log_.context.getPointerType(to), at),
                   cast);
  }
  const bool reinterprets = kind == clang::CK_BitCast && from->isPointerType() && to->isPointerType();
  if (!reinterprets && kind != clang::CK_IntegralToPointer) return needs_slot(to) ? slot : kNoSlot;

  const clang::FunctionType* given = signature_of(from);
  if (const clang::FunctionType* taken = signature_of(to)) {
    const EntityId called = entities_.of(*taken);
    if (given != nullptr) forward(called, *taken, entities_.of(*given), *given, at);
    const bool is_null = kind == clang::CK_IntegralToPointer && constant_of(operand, log_.context) <= 1;
    if (given != nullptr) entities_[called].defined = entities_[entities_.of(*given)].used = true;
    if (given == nullptr && isa<clang::CallExpr>(without_casts(operand))) entities_[called].escapes = true;
    return kind == clang::CK_IntegralToPointer && !is_null ? made_by(Use::from_number, at) : slot;
  }
  if (given != nullptr) {
    use(slot, Use::lost, at, "a cast to a pointer to data");
    return kNoSlot;
  }
  if (kind == clang::CK_IntegralToPointer) {
    if (constant_of(operand, log_.context) && record_pointed_to(to) != nullptr)
      return kNoSlot;  // A register.
    return converted(made_by(Use::from_number, at), log_.context.VoidPtrTy, to, at);
  }
  if (log_.is_past_the_end(operand)) return kNoSlot;
  slot = converted(slot, from, to, at);
  // The address of an array or of a record exposes its neighbours only once it has lost its type.
  const clang::MemberExpr* member = member_addressed(*operand.IgnoreParens());
  const bool whole =
      member != nullptr && (member->getType()->isArrayType() || member->getType()->isRecordType());
  return whole && needs_slot(to) ? with_member(slot, *member) : slot;
}

Slot Trails::of_list(const clang::InitListExpr& written) {
  const clang::InitListExpr& list = written.isSemanticForm() ? written : *written.getSemanticForm();
  const clang::RecordDecl* record =
      list.getType()->isRecordType() && !list.isTransparent() ? record_in(list.getType()) : nullptr;
  Fields fields;
  if (record != nullptr && record->isUnion()) {
    fields.push_back(list.getInitializedFieldInUnion());
    if (fields.front() != nullptr && list.getNumInits() != 0)
      touch_in_union(*fields.front(), Touch::write, list.getExprLoc());
  } else if (record != nullptr) {
    fields = members_of(list);
  }
  const Slot elements = needs_slot(list.getType()) ? entities_.temporary() : kNoSlot;
  for (unsigned i = 0; i < list.getNumInits(); ++i) {
    const Slot slot = value(list.getInit(i));
    flow(slot, elements);
    if (slot != kNoSlot && i < fields.size() && fields[i] != nullptr)
      assign(slot, member_slot(*fields[i], list.getInit(i)->getExprLoc()), fields[i]->getType());
  }
  return elements;
}

Slot Trails::of_other(const clang::Expr& expr) {
  const clang::SourceLocation at = expr.getExprLoc();
  const Slot result = needs_slot(expr.getType()) ? entities_.temporary() : kNoSlot;
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(&expr)) {
    value(choice->getCond());
    assign(value(choice->getTrueExpr()), result, expr.getType());
    assign(value(choice->getFalseExpr()), result, expr.getType());
  } else if (const auto* block = dyn_cast<clang::StmtExpr>(&expr)) {
    for (const clang::Stmt* each : block->getSubStmt()->body())
      isa<clang::Expr>(each) && each == block->getSubStmt()->body_back()
          ? flow(value(llvm::cast<clang::Expr>(each)), result)
          : walk(each);
  } else if (const auto* made = dyn_cast<clang::CXXConstructExpr>(&expr)) {
    const clang::CXXConstructorDecl& constructor = *made->getConstructor();
    const llvm::ArrayRef<const clang::Expr*> arguments(made->getArgs(), made->getNumArgs());
    return is_system(constructor) ? of_system_call(expr, constructor, arguments)
                                  : of_own_call(expr, entities_.of(constructor),
                                                *signature_of(constructor.getType()), arguments);
  } else if (const auto* object = dyn_cast<clang::CXXNewExpr>(&expr)) {
    for (const clang::Expr* place : object->placement_arguments())
      flow(converted(value(place), log_.context.VoidPtrTy, expr.getType(), at), result);
    if (object->isArray()) value(object->getArraySize().value_or(nullptr));
    if (const Slot first = value(object->getInitializer()); result != kNoSlot)
      flow(first, contents_of(result));
  } else if (const auto* atomic = dyn_cast<clang::AtomicExpr>(&expr)) {
    const Slot cell = value(atomic->getPtr());
    for (const clang::Stmt* child : llvm::drop_begin(atomic->children())) {
      const Slot operand = value(llvm::cast<clang::Expr>(child));
      if (cell != kNoSlot && operand != kNoSlot) {
        flow(operand, contents_of(cell));
        flow(contents_of(operand), contents_of(cell));
        flow(contents_of(cell), contents_of(operand));
      }
    }
    if (cell != kNoSlot) flow(contents_of(cell), result);
  } else if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&expr)) {
    for (const clang::Expr* captured : lambda->capture_inits()) value(captured);
  } else {
    const bool keeps_nothing = isa<clang::CXXDeleteExpr, clang::VAArgExpr, clang::CXXNoexceptExpr>(expr);
    for (const clang::Stmt* child : expr.children()) {
      const auto* operand = llvm::dyn_cast_or_null<clang::Expr>(child);
      if (operand == nullptr) walk(child);
      if (const Slot slot = value(operand); !keeps_nothing)
        use(slot, Use::lost, at, "an expression that we cannot follow");
    }
    use(result, Use::foreign, at,
        isa<clang::VAArgExpr>(expr) ? "a variadic argument" : "an expression that we cannot follow");
  }
  return result;
}

}  // namespace structlayout::frontend
