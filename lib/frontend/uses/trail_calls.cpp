// A call joins its arguments to the parameters of its function. A call through a pointer joins them to those
// of every function of that type whose address is taken.
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

#include "frontend/uses/pointers.h"
#include "frontend/uses/trails.h"
#include "frontend/uses/views.h"
#include "support/format.h"

namespace structlayout::frontend {
namespace {

using llvm::dyn_cast;

llvm::ArrayRef<clang::QualType> parameters_of(const clang::FunctionType& type) {
  const auto* prototype = dyn_cast<clang::FunctionProtoType>(&type);
  return prototype != nullptr ? prototype->getParamTypes() : llvm::ArrayRef<clang::QualType>();
}

const clang::FunctionDecl* function_named(const clang::Expr& argument) {
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(without_casts(argument).getReferencedDeclOfCallee());
}

// Its result points to no object that exists already.
bool is_marked_as_allocator(const clang::FunctionDecl& function) {
  const clang::FunctionDecl& last = *function.getMostRecentDecl();
  return last.hasAttr<clang::RestrictAttr>() || last.hasAttr<clang::AllocSizeAttr>();
}

std::string quoted_name(const clang::FunctionDecl& function) {
  return text("`{}`", function.getNameAsString());
}

}  // namespace

void Trails::follow_function(const clang::FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr && method->isFirstDecl()) {
    for (const clang::CXXMethodDecl* base : method->overridden_methods()) {
      if (is_system(*base)) continue;
      forward(entities_.of(*base), *signature_of(base->getType()), entities_.of(function),
              *signature_of(function.getType()), function.getLocation());
      entities_[entities_.of(function)].used = true;
    }
  }
  if (!function.doesThisDeclarationHaveABody() || function.isDefaulted()) return;
  const llvm::SaveAndRestore within(function_, &function);
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
    for (const clang::CXXCtorInitializer* each : constructor->inits()) {
      const Slot first = value(each->getInit());
      if (const clang::FieldDecl* member = each->getAnyMember(); member != nullptr && first != kNoSlot)
        assign(first, entities_.slot_of(*member), member->getType());
    }
  }
  walk(function.getBody());
}

// A call of `from` may run `to`.
void Trails::forward(EntityId from, const clang::FunctionType& given, EntityId to,
                     const clang::FunctionType& taken, clang::SourceLocation at) {
  const bool elsewhere = entities_[to].kind == Entity::Kind::function && !entities_[to].defined;
  const auto pass = [&](Slot source, clang::QualType before, Slot target, clang::QualType after,
                        Flow::Kind kind) {
    const clang::RecordDecl* one = record_pointed_to(before);
    const clang::RecordDecl* other = record_pointed_to(after);
    if (one != nullptr && other != nullptr && one->getCanonicalDecl() != other->getCanonicalDecl()) {
      // The call is a cast from one record to the other.
      converted(kNoSlot, before, after, at);
      if (one->getDefinition() != nullptr && other->getDefinition() != nullptr)
        tie_overlay(*one->getDefinition(), *other->getDefinition(), at, log_);
    }
    if (!needs_slot(before) && !needs_slot(after)) return;
    const bool alike =
        log_.context.hasSameType(before, after) || !before->isPointerType() || !after->isPointerType();
    assign(alike ? source : converted(source, before, after, at), target, after, kind);
  };
  const llvm::ArrayRef<clang::QualType> arguments = parameters_of(given);
  const llvm::ArrayRef<clang::QualType> parameters = parameters_of(taken);
  for (unsigned i = 0; i < std::max(arguments.size(), parameters.size()); ++i) {
    const clang::QualType before = i < arguments.size() ? arguments[i] : log_.context.VoidPtrTy;
    const clang::QualType after = i < parameters.size() ? parameters[i] : log_.context.VoidPtrTy;
    pass(entities_.parameter(from, i), before, entities_.parameter(to, i), after, Flow::Kind::copied);
    if (elsewhere) use(entities_.parameter(from, i), Use::passed, at, {}, 0, to);
  }
  pass(entities_.result(to), taken.getReturnType(), entities_.result(from), given.getReturnType(),
       Flow::Kind::returned);
  if (elsewhere) use(entities_.result(from), Use::received, at, {}, 0, to);
}

Slot Trails::take_address(const clang::FunctionDecl& function, clang::SourceLocation at) {
  const clang::FunctionType& type = *signature_of(function.getType());
  const EntityId signature = entities_.of(type);
  entities_[signature].defined = true;
  const EntityId target = entities_.of(function);
  if (entities_[target].self != kNoSlot) return entities_[target].self;
  const Slot address = entities_[target].self = entities_.address_of(target);
  if (library_call(function, is_system(function)).effect == LibraryCall::Effect::allocates) return address;
  if (is_system(function)) entities_[target].defined = false;
  entities_[target].used = true;
  forward(signature, type, target, type, at);
  return address;
}

Slot Trails::of_call(const clang::CallExpr& call) {
  llvm::ArrayRef<const clang::Expr*> arguments(call.getArgs(), call.getNumArgs());
  const clang::FunctionDecl* callee = call.getDirectCallee();
  const auto* member = dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (callee != nullptr && member != nullptr) value(member->getBase());
  if (callee == nullptr) {
    const clang::QualType called = call.getCallee()->hasPlaceholderType(clang::BuiltinType::BoundMember)
                                       ? clang::Expr::findBoundMemberType(call.getCallee())
                                       : call.getCallee()->getType();
    const clang::FunctionType* type = signature_of(called);
    const Slot pointer = value(call.getCallee());
    return type != nullptr ? of_own_call(call, entities_.of(*type), *type, arguments, pointer) : kNoSlot;
  }
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
      method != nullptr && llvm::isa<clang::CXXOperatorCallExpr>(call) &&
      !method->isExplicitObjectMemberFunction()) {
    value(arguments.front());
    arguments = arguments.drop_front();
  }
  const bool system =
      is_system(*callee->getCanonicalDecl()) || (callee->getBuiltinID() != 0 && !callee->isDefined());
  const auto [cached, added] = library_calls_.try_emplace(callee);
  if (added) cached->second = library_call(*callee, system);
  if (const LibraryCall known = cached->second;
      known.effect != LibraryCall::Effect::unknown &&
      (known.data + known.size == 0 || std::max(known.data, known.size) < arguments.size()))
    return of_library_call(call, *callee, known);
  if (system) return of_system_call(call, *callee, arguments);
  const Slot result = of_own_call(call, entities_.of(*callee), *signature_of(callee->getType()), arguments);
  return result != kNoSlot && is_marked_as_allocator(*callee) ? entities_.temporary() : result;
}

Slot Trails::of_own_call(const clang::Expr& call, EntityId callee, const clang::FunctionType& type,
                         llvm::ArrayRef<const clang::Expr*> arguments, Slot pointer) {
  const clang::SourceLocation at = call.getExprLoc();
  const llvm::ArrayRef<clang::QualType> parameters = parameters_of(type);
  const bool direct = entities_[callee].kind == Entity::Kind::function;
  const bool elsewhere = !direct || !entities_[callee].defined;
  entities_[callee].used = true;
  for (unsigned i = 0; i < arguments.size(); ++i) {
    if (i >= parameters.size()) {
      use(address_in(*arguments[i]), elsewhere ? Use::lost : Use::shown, at,
          direct ? text("the variadic function `{}`", entities_[callee].name) : "a variadic function");
      continue;
    }
    const Slot slot = value(arguments[i]);
    if (slot != kNoSlot) assign(slot, entities_.parameter(callee, i), parameters[i]);
    if (elsewhere) use(slot, Use::passed, at, {}, 0, callee, pointer);
    // A function that is given a typed pointer counts as unseen only if the program has no such function.
    if (const clang::RecordDecl* record = record_pointed_to(parameters[i]); record != nullptr && elsewhere)
      use(entities_[entities_.of(*record)].self, Use::passed, at, {}, 0, callee);
  }
  if (!needs_slot(call.getType())) return kNoSlot;
  const Slot result = entities_.temporary();
  assign(entities_.result(callee), result, type.getReturnType(), Flow::Kind::returned);
  if (elsewhere) use(result, Use::received, at, {}, 0, callee, pointer);
  return result;
}

// A template of the system's is built with the user's records, so only an untyped pointer is lost in it.
Slot Trails::of_system_call(const clang::Expr& call, const clang::FunctionDecl& callee,
                            llvm::ArrayRef<const clang::Expr*> arguments) {
  const clang::SourceLocation at = call.getExprLoc();
  for (unsigned i = 0; i < arguments.size(); ++i) {
    const clang::Expr& argument = *arguments[i];
    const Slot slot = i < callee.getNumParams() ? value(&argument) : address_in(argument);
    const bool prints = callee.getMostRecentDecl()->hasAttr<clang::FormatAttr>();
    if (slot != kNoSlot) use(slot, prints ? Use::shown : Use::lost, at, quoted_name(callee));
  }
  if (!needs_slot(call.getType())) return kNoSlot;
  if (is_marked_as_allocator(callee)) return entities_.temporary();
  const Slot result = made_by(Use::foreign, at, quoted_name(callee));
  if (call.isGLValue()) use(result, Use::lost, at, quoted_name(callee));
  return result;
}

// Between two records, search_overlays() judges a copy.
void Trails::copy_bytes(const clang::CallExpr& call, const clang::FunctionDecl& callee, LibraryCall known) {
  const clang::Expr& size = *call.getArg(known.size);
  const std::uint64_t bytes = constant_of(size, log_.context).value_or(0);
  const auto is_record = [&](unsigned index) {
    const clang::Expr& source = without_casts(*call.getArg(index));
    return record_pointed_to(source.getType()) != nullptr && member_addressed(source) == nullptr;
  };
  const auto measures = [](const clang::Stmt& stmt) {
    return llvm::isa<clang::UnaryExprOrTypeTraitExpr>(stmt);
  };
  const Slot target = value(call.getArg(0));
  const Slot source = value(call.getArg(1));
  if (known.size > 1) value(&size);
  if (known.effect == LibraryCall::Effect::fills) {
    // A length that a caller gives, or that a sizeof gives, is that of a whole object.
    const bool whole =
        is_record(0) || (bytes == 0 && member_addressed(without_casts(*call.getArg(0))) == nullptr &&
                         (any_within(&size, measures) ||
                          llvm::isa_and_nonnull<clang::ParmVarDecl>(size.getReferencedDeclOfCallee())));
    // search_offsets() keeps a range of members that is measured by their offsets.
    if (!whole && !mentions_offset(size, log_.context))
      use(target, Use::copied, call.getExprLoc(), quoted_name(callee), bytes);
    return;
  }
  if (source != kNoSlot && target != kNoSlot) flow(contents_of(source), contents_of(target));
  // What is copied into a pointer to a record is then read as that record.
  if (const clang::RecordDecl* loaded = record_two_steps_away(without_casts(*call.getArg(0)).getType());
      loaded != nullptr && source != kNoSlot)
    use(contents_of(source), Use::read_as, call.getExprLoc(), {}, 0, entities_.of(*loaded));
  reinterpret(target_of(without_casts(*call.getArg(1))), target_of(without_casts(*call.getArg(0))),
              call.getExprLoc());
  if (is_record(0) && is_record(1)) return;
  const auto* same = record_in(target_of(without_casts(*call.getArg(0))));
  if (same != nullptr && same == record_in(target_of(without_casts(*call.getArg(1)))) &&
      bytes == log_.size_of(*same))
    return;
  for (const Slot slot : {target, source})
    use(slot, Use::copied, call.getExprLoc(), quoted_name(callee), bytes);
}

void Trails::call_back(const clang::CallExpr& call, LibraryCall known) {
  const clang::Expr& pointer = *call.getArg(known.size);
  const clang::FunctionType* type = signature_of(pointer.getType());
  const clang::FunctionDecl* named = function_named(pointer);
  const bool direct = named != nullptr && !is_system(*named) && signature_of(named->getType()) == type;
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    const Slot slot = i == known.size && direct ? kNoSlot : value(call.getArg(i));
    if (type == nullptr || slot == kNoSlot || !call.getArg(i)->getType()->isVoidPointerType()) continue;
    const EntityId callee = direct ? entities_.of(*named) : entities_.of(*type);
    for (unsigned index = 0; index < parameters_of(*type).size(); ++index)
      flow(slot, entities_.parameter(callee, index));
    use(slot, Use::passed, call.getExprLoc(), {}, 0, callee);
  }
  if (type != nullptr) entities_[direct ? entities_.of(*named) : entities_.of(*type)].used = true;
}

Slot Trails::of_library_call(const clang::CallExpr& call, const clang::FunctionDecl& callee,
                             LibraryCall known) {
  using Effect = LibraryCall::Effect;
  const clang::SourceLocation at = call.getExprLoc();
  const Slot result = needs_slot(call.getType()) ? entities_.temporary() : kNoSlot;
  if (known.effect == Effect::fills || known.effect == Effect::copies || known.effect == Effect::calls_back) {
    known.effect == Effect::calls_back ? call_back(call, known) : copy_bytes(call, callee, known);
    const clang::Stmt* user = code_.parent(&call);
    if (llvm::isa_and_nonnull<clang::Expr, clang::ReturnStmt>(user) || code_.initialised_by(&call) != nullptr)
      flow(value(call.getArg(known.data)), result);
    return result;
  }
  std::vector<Slot> slots;
  for (const clang::Expr* argument : call.arguments()) slots.push_back(value(argument));
  if (slots.empty()) return result;
  const Slot first = slots.front();
  if (known.effect == Effect::returns_it) flow(first, result);
  if (known.effect == Effect::allocates && first != kNoSlot && result != kNoSlot)
    flow(contents_of(first), contents_of(result));  // realloc keeps the pointers in an array.
  if (known.effect == Effect::maps && constant_of(*call.getArg(known.data), log_.context) != -1)
    use(result, Use::foreign, at, "a mapped file");
  if (known.effect == Effect::atomic && first != kNoSlot) {
    for (const Slot slot : llvm::drop_begin(slots)) flow(slot, contents_of(first));
    flow(contents_of(first), result);
  }
  if (known.effect == Effect::transfers) {
    std::uint64_t bytes = constant_of(*call.getArg(known.size), log_.context).value_or(0);
    if (callee.getName().starts_with("f") && call.getNumArgs() > 2)
      bytes *= constant_of(*call.getArg(2), log_.context).value_or(0);
    // The kernel does not run past an array's end unless it is told to.
    const clang::MemberExpr* member = member_addressed(without_casts(*call.getArg(known.data)));
    if (bytes == 0 && member != nullptr && member->getType()->isArrayType()) bytes = 1;
    use(slots[known.data], Use::lost, at, quoted_name(callee), bytes);
  }
  return result;
}

}  // namespace structlayout::frontend
