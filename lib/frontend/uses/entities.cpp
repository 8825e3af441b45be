#include "frontend/uses/entities.h"

#include <utility>

#include "frontend/uses/use_log.h"
#include "support/format.h"

namespace structlayout::frontend {
namespace {

clang::QualType beneath_arrays(clang::QualType type) {
  type = {type.getNonReferenceType()->getBaseElementTypeUnsafe(), 0};
  const auto* atomic = type->getAs<clang::AtomicType>();
  return atomic != nullptr ? atomic->getValueType() : type;
}

// The same in every unit that includes the declaration's file.
std::string place_in_id(const clang::Decl& decl) {
  const clang::SourceManager& sources = decl.getASTContext().getSourceManager();
  const auto [file, offset] = sources.getDecomposedExpansionLoc(decl.getLocation());
  const clang::FileEntry* entry = sources.getFileEntryForID(file);
  return text("@{}:{}", entry != nullptr ? entry->getUniqueID().getFile() : 0, offset);
}

Entity::Visibility visibility_in_library(const clang::NamedDecl& decl) {
  const clang::LinkageInfo linkage = decl.getLinkageAndVisibility();
  if (!decl.isExternallyVisible() || linkage.getVisibility() == clang::HiddenVisibility)
    return Entity::Visibility::internal;
  const bool marked =
      linkage.isVisibilityExplicit() || decl.getMostRecentDecl()->hasAttr<clang::DLLExportAttr>();
  return marked ? Entity::Visibility::exported : Entity::Visibility::usual;
}

// Whether no other unit needs to hold its body.
bool needs_no_body(const clang::FunctionDecl& function) {
  const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function);
  // Old code declares a private copy constructor, and never defines it, to forbid a copy.
  const bool forbids_copy = function.getAccess() == clang::AS_private &&
                            (function.getOverloadedOperator() == clang::OO_Equal ||
                             (constructor != nullptr && constructor->isCopyConstructor()));
  return function.isDeleted() || function.isDefaulted() || function.isPureVirtual() || forbids_copy ||
         function.isTemplateInstantiation() ||
         (function.isImplicit() && llvm::isa<clang::CXXMethodDecl>(function));
}

}  // namespace

const clang::RecordDecl* record_pointed_to(clang::QualType type) {
  return type->isPointerType() ? type->getPointeeType()->getBaseElementTypeUnsafe()->getAsRecordDecl()
                               : nullptr;
}

const clang::RecordDecl* record_two_steps_away(clang::QualType type) {
  return type->isPointerType() ? record_pointed_to({type->getPointeeType()->getBaseElementTypeUnsafe(), 0})
                               : nullptr;
}

bool needs_slot(clang::QualType type) {
  if (type.isNull()) return false;
  type = beneath_arrays(type);
  return type->isPointerType() && record_pointed_to(type) == nullptr;
}

const clang::FunctionType* signature_of(clang::QualType type) {
  if (type.isNull()) return nullptr;
  if (!type->getPointeeType().isNull()) type = type->getPointeeType();
  return type.getCanonicalType()->getAs<clang::FunctionType>();
}

EntityId Entities::add(const void* key, Entity entity) {
  out_.entities.push_back(std::move(entity));
  return ids_[key] = out_.entities.size() - 1;
}

Slot Entities::named_slot(std::string id, bool in_memory) {
  out_.slots.push_back({std::move(id), in_memory});
  return 2 * (out_.slots.size() - 1);
}

Slot Entities::temporary(clang::SourceLocation origin) {
  const Slot slot = named_slot({}, false);
  out_.slots.back().origin = locations_.of(origin);
  return slot;
}

// What is not `shared` by its name is known by its place too, since a header may give it to many units.
std::string Entities::id_of(const clang::NamedDecl& decl, bool shared) {
  std::string id;
  llvm::raw_string_ostream stream(id);
  decl.getNameForDiagnostic(stream, context_.getPrintingPolicy(),
                            /*Qualified=*/context_.getLangOpts().CPlusPlus);
  if (shared) return id;
  return (decl.getIdentifier() != nullptr ? id : "") + place_in_id(*decl.getCanonicalDecl());
}

EntityId Entities::of(const clang::RecordDecl& record) {
  if (const auto known = ids_.find(record.getCanonicalDecl()); known != ids_.end()) return known->second;
  const clang::RecordDecl* definition = record.getDefinition();
  const clang::NamedDecl* named = record.getTypedefNameForAnonDecl();
  const bool by_tag = record.getIdentifier() != nullptr && record.getParentFunctionOrMethod() == nullptr;
  Entity made{.id = "struct " + id_of(record, by_tag),
              .name = (named != nullptr ? named : &record)->getNameAsString(),
              .where = locations_.of((definition != nullptr ? definition : &record)->getLocation()),
              .is_union = record.isUnion()};
  made.self = named_slot(made.id, false);
  const EntityId id = add(record.getCanonicalDecl(), std::move(made));
  if (definition != nullptr && !definition->isInvalidDecl() && !definition->isDependentContext())
    unfilled_.emplace_back(id, definition);
  // A queue takes the place of recursion, since a chain of pointers can be as long as the input.
  if (std::exchange(filling_, true)) return id;
  while (!unfilled_.empty()) {
    const auto [next, members] = unfilled_.back();
    unfilled_.pop_back();
    add_members(next, *members);
  }
  filling_ = false;
  return id;
}

void Entities::add_members(EntityId id, const clang::RecordDecl& definition) {
  (*this)[id].defined = true;
  if (const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(&definition)) {
    for (const clang::CXXBaseSpecifier& base : derived->bases()) {
      link(id, base.getType(), true);
      std::string shape = shape_of(base.getType());
      (*this)[id].members.push_back({"", std::move(shape)});
    }
  }
  const bool own = !locations_.is_system(definition.getLocation());
  for (const clang::FieldDecl* field : definition.fields()) {
    Entity::Member member{key_of(*field), shape_of(field->getType())};
    if (field->isBitField() && !field->getBitWidth()->isValueDependent())
      append(member.shape, ":{}", field->getBitWidthValue(context_));
    (*this)[id].members.push_back(std::move(member));
    if (!own) continue;
    link(id, field->getType(), true);
    if (!needs_slot(field->getType())) continue;
    const Slot slot = slot_of(*field);
    (*this)[id].members.back().slot = slot;
    (*this)[id].inputs.push_back(slot);
    (*this)[id].outputs.push_back(slot);
  }
}

// A system's record stands for the user's records in its members and template arguments.
void Entities::link(EntityId from, clang::QualType type, bool by_value) {
  if (type.isNull() || type->isDependentType()) return;
  by_value &= !type->isReferenceType();
  type = beneath_arrays(type).getCanonicalType();
  if (type->isBuiltinType() || !linked_.insert({from, type.getTypePtr(), by_value ? 1U : 0U}).second) return;
  if (!type->getPointeeType().isNull()) return link(from, type->getPointeeType(), false);
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record != nullptr && locations_.is_system(record->getLocation())) {
    const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    if (instance == nullptr) return;
    for (const clang::TemplateArgument& argument : instance->getTemplateArgs().asArray()) {
      for (const clang::TemplateArgument& each : argument.getKind() == clang::TemplateArgument::Pack
                                                     ? argument.getPackAsArray()
                                                     : llvm::ArrayRef(argument)) {
        if (each.getKind() == clang::TemplateArgument::Type) link(from, each.getAsType(), by_value);
      }
    }
  } else if (record != nullptr) {
    const EntityId inner = of(*record);
    (by_value ? (*this)[from].holds : (*this)[from].reaches).push_back(inner);
  } else if (const auto* signature = type->getAs<clang::FunctionType>()) {
    const EntityId callback = of(*signature);
    (*this)[from].reaches.push_back(callback);
  }
}

Entity Entities::symbol(const clang::NamedDecl& decl, Entity::Kind kind) {
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(&decl);
  const bool plain = function != nullptr ? function->isExternC() : variable->isExternC();
  Entity made{.kind = kind,
              .id = plain ? decl.getNameAsString() : id_of(decl, decl.isExternallyVisible()),
              .name = decl.getQualifiedNameAsString(),
              .where = locations_.of(decl.getCanonicalDecl()->getLocation()),
              .visibility = visibility_in_library(decl)};
  if (function == nullptr || plain || !context_.getLangOpts().CPlusPlus) return made;
  std::string parameters;
  for (const clang::ParmVarDecl* each : function->parameters())
    append(parameters, "{}{}", parameters.empty() ? "" : ", ",
           each->getType().getCanonicalType().getUnqualifiedType().getAsString(context_.getPrintingPolicy()));
  append(made.id, "({})", parameters);
  if (llvm::isa<clang::CXXConstructorDecl>(decl)) append(made.name, "({})", parameters);
  return made;
}

void Entities::add_signature(EntityId id, const clang::FunctionType& signature) {
  link(id, signature.getReturnType(), false);
  if (needs_slot(signature.getReturnType())) {
    (*this)[id].outputs.push_back(result(id));
    (*this)[id].handed_back = {result(id), contents_of(result(id))};
  }
  const auto* prototype = llvm::dyn_cast<clang::FunctionProtoType>(&signature);
  for (unsigned i = 0; prototype != nullptr && i < prototype->getNumParams(); ++i) {
    const clang::QualType type = prototype->getParamType(i);
    link(id, type, false);
    if (!needs_slot(type)) continue;
    const Slot slot = parameter(id, i);
    (*this)[id].inputs.push_back(slot);
    if (needs_slot(type->getPointeeType()) && !type->getPointeeType().isConstQualified())
      (*this)[id].handed_back.push_back(type->isReferenceType() ? slot : contents_of(slot));
  }
}

EntityId Entities::of(const clang::FunctionDecl& function) {
  if (const auto known = ids_.find(function.getCanonicalDecl()); known != ids_.end()) return known->second;
  Entity made = symbol(function, Entity::Kind::function);
  made.defined = function.isDefined() || needs_no_body(function);
  made.used = needs_no_body(function);
  made.is_constructor = llvm::isa<clang::CXXConstructorDecl>(function);
  if (made.used && !function.isPureVirtual()) made.visibility = Entity::Visibility::internal;
  const EntityId id = add(function.getCanonicalDecl(), std::move(made));
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
      method != nullptr && !method->isStatic())
    link(id, context_.getRecordType(method->getParent()), true);
  add_signature(id, *function.getMostRecentDecl()->getType()->castAs<clang::FunctionType>());
  return id;
}

EntityId Entities::of(const clang::VarDecl& variable) {
  if (const auto known = ids_.find(variable.getCanonicalDecl()); known != ids_.end()) return known->second;
  Entity made = symbol(variable, Entity::Kind::variable);
  made.defined =
      variable.hasDefinition() != clang::VarDecl::DeclarationOnly || variable.getAnyInitializer() != nullptr;
  made.inputs = made.outputs = {named_slot(made.id, true)};
  const EntityId id = add(variable.getCanonicalDecl(), std::move(made));
  link(id, variable.getType(), false);
  return id;
}

EntityId Entities::of(const clang::FunctionType& signature) {
  if (const auto known = ids_.find(&signature); known != ids_.end()) return known->second;
  // C and C++ spell one type differently, and `noexcept` is part of a type, so the id is made of the parts.
  const auto part = [&](clang::QualType type) {
    const clang::RecordDecl* record = record_pointed_to(type);
    return record != nullptr ? record->getNameAsString() + '*' : shape_of(type);
  };
  std::string id = part(signature.getReturnType()) + '(';
  if (const auto* prototype = llvm::dyn_cast<clang::FunctionProtoType>(&signature)) {
    for (const clang::QualType type : prototype->param_types())
      append(id, "{}{},", type->isVoidPointerType() ? "void " : "", part(type));
  }
  if (const auto known = ids_.find(&signature); known != ids_.end()) return known->second;
  const EntityId made = add(&signature, {.kind = Entity::Kind::signature, .id = std::move(id)});
  add_signature(made, signature);
  return made;
}

Slot Entities::parameter(EntityId callee, unsigned index) {
  const auto [known, added] = parameters_.try_emplace({callee, index});
  if (added) known->second = named_slot(text("{}#{}", (*this)[callee].id, index), false);
  return known->second;
}

Slot Entities::slot_of(const clang::VarDecl& variable) {
  const auto* argument = llvm::dyn_cast<clang::ParmVarDecl>(&variable);
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(variable.getDeclContext());
      argument != nullptr && function != nullptr)
    return parameter(of(*function), argument->getFunctionScopeIndex());
  if (variable.hasGlobalStorage()) return (*this)[of(variable)].inputs.front();
  const auto [known, added] = slots_.try_emplace(&variable);
  if (added) known->second = named_slot({}, false);
  return known->second;
}

Slot Entities::slot_of(const clang::FieldDecl& field) {
  const clang::RecordDecl& record = *field.getParent();
  const void* key = record.isUnion() ? static_cast<const void*>(&record) : &field;
  const EntityId owner = of(record);
  // Two records may have one tag, so the id has the place of the definition.
  const auto [known, added] = slots_.try_emplace(key);
  if (!added) return known->second;
  const std::string member = record.isUnion() ? "" : key_of(field);
  known->second = named_slot(text("{}{}.{}", (*this)[owner].id, place_in_id(record), member), true);
  return known->second;
}

std::string Entities::shape_of(clang::QualType type) {
  if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(type))
    return text("{}[{}]", shape_of(array->getElementType()), array->getSize().getZExtValue());
  type = beneath_arrays(type);
  if (const clang::RecordDecl* record = type->getAsRecordDecl()) return (*this)[of(*record)].id;
  if (type->isPointerType()) return "pointer";
  if (type->isIntegralOrEnumerationType() && !type->isIncompleteType())
    return text("int{}", context_.getTypeSize(type));
  return type.getCanonicalType().getUnqualifiedType().getAsString();
}

void Entities::add_word(const clang::NamedDecl& decl, clang::QualType type, RecordWord word) {
  if (decl.getIdentifier() == nullptr || type.isNull() || type->isDependentType()) return;
  for (type = beneath_arrays(type); type->isPointerType();) type = beneath_arrays(type->getPointeeType());
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record == nullptr) return;
  if (locations_.is_system(record->getLocation())) {
    const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    if (instance == nullptr) return;
    for (const clang::TemplateArgument& each : instance->getTemplateArgs().asArray()) {
      if (each.getKind() == clang::TemplateArgument::Type && word.role != RecordWord::Role::tag)
        add_word(decl, each.getAsType(), word);
    }
    return;
  }
  word.word = decl.getName().str();
  word.record = of(*record);
  out_.words.push_back(std::move(word));
}

void Entities::declare(const clang::Decl& decl) {
  using Role = RecordWord::Role;
  if (const auto* record = llvm::dyn_cast<clang::RecordDecl>(&decl);
      record != nullptr && record->isCompleteDefinition()) {
    of(*record);
    add_word(*record, context_.getRecordType(record), {.role = Role::tag});
  } else if (const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(&decl)) {
    add_word(*alias, alias->getUnderlyingType(), {.role = Role::alias});
  } else if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(&decl)) {
    add_word(*field, field->getType(), {.role = Role::member});
  } else if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&decl);
             variable != nullptr && variable->isFileVarDecl()) {
    of(*variable);
    add_word(*variable, variable->getType(), {.role = Role::value});
  } else if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
             function != nullptr && !function->isImplicit() &&
             !llvm::isa<clang::CXXDeductionGuideDecl>(function)) {
    of(*function);
    add_word(*function, function->getReturnType(), {.role = Role::value});
    for (const clang::ParmVarDecl* each : function->parameters())
      add_word(*function, each->getType(), {.role = Role::parameter});
  }
}

void Entities::declare_locals(const clang::FunctionDecl& function) {
  const RecordWord local{.role = RecordWord::Role::value,
                         .scope = locations_.of(function.getBeginLoc()),
                         .scope_end = locations_.of(function.getEndLoc()).line};
  for (const clang::ParmVarDecl* each : function.parameters()) add_word(*each, each->getType(), local);
  for (const clang::Decl* decl : function.decls()) {
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(decl))
      add_word(*variable, variable->getType(), local);
  }
  const auto add_keyword = [&](const char* keyword, const clang::RecordDecl* record) {
    if (record != nullptr)
      out_.words.push_back({keyword, of(*record), local.role, local.scope, local.scope_end});
  };
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  add_keyword("this", method != nullptr && !method->isStatic() ? method->getParent() : nullptr);
  add_keyword("return", record_in(function.getReturnType()));
}

}  // namespace structlayout::frontend
