// Notes where each pointer of a unit goes, once its type no longer names a record. trails.cpp has the
// expressions, trail_calls.cpp the calls, and trail_overlaps.cpp the bytes that have two types.
#pragma once

#include <set>
#include <string>
#include <tuple>

#include "frontend/uses/entities.h"
#include "frontend/uses/library_calls.h"
#include "frontend/uses/use_log.h"

namespace structlayout::frontend {

class Trails {
 public:
  Trails(const Code& code, UseLog& log, Entities& entities, UnitUses& out)
      : code_(code), log_(log), entities_(entities), out_(out) {}

  // For a declaration outside any template, or an instance of one.
  void follow(const clang::Decl& decl);
  // An address is lost in a variable that an inactive branch of its function uses.
  void lose_in_branch(const clang::FunctionDecl& function, clang::SourceRange branch);

 private:
  using Use = SlotUse::Kind;

  // Each notes the effects of an expression, and returns the slot of its value, or kNoSlot. An object has the
  // slot of the pointers that it holds.
  Slot value(const clang::Expr* expr);
  Slot of_name(const clang::DeclRefExpr& name);
  Slot of_member(const clang::MemberExpr& member);
  Slot of_cast(const clang::CastExpr& cast);
  Slot of_unary(const clang::UnaryOperator& unary);
  Slot of_binary(const clang::BinaryOperator& binary);
  Slot of_list(const clang::InitListExpr& written);
  Slot of_other(const clang::Expr& expr);
  Slot of_call(const clang::CallExpr& call);
  Slot of_library_call(const clang::CallExpr& call, const clang::FunctionDecl& callee, LibraryCall known);
  Slot of_system_call(const clang::Expr& call, const clang::FunctionDecl& callee,
                      llvm::ArrayRef<const clang::Expr*> arguments);
  Slot of_own_call(const clang::Expr& call, EntityId callee, const clang::FunctionType& type,
                   llvm::ArrayRef<const clang::Expr*> arguments, Slot pointer = kNoSlot);

  void walk(const clang::Stmt* stmt);
  void follow_function(const clang::FunctionDecl& function);
  // The same as value(), but a pointer to a record, and a record itself, get a slot too.
  Slot address_in(const clang::Expr& expr);
  Slot converted(Slot slot, clang::QualType from, clang::QualType to, clang::SourceLocation at);
  Slot stepped(const clang::Expr& base, const clang::Expr& step, bool backwards);
  Slot pointee(Slot pointer, const clang::Expr& object);
  Slot pointer_to(Slot object);
  Slot member_slot(const clang::FieldDecl& field, clang::SourceLocation at);
  Slot with_member(Slot slot, const clang::MemberExpr& member);
  Slot made_by(Use kind, clang::SourceLocation at, std::string what = {});
  void copy_bytes(const clang::CallExpr& call, const clang::FunctionDecl& callee, LibraryCall known);
  void call_back(const clang::CallExpr& call, LibraryCall known);
  void forward(EntityId from, const clang::FunctionType& given, EntityId to, const clang::FunctionType& taken,
               clang::SourceLocation at);
  Slot take_address(const clang::FunctionDecl& function, clang::SourceLocation at);
  void assign(Slot from, Slot to, clang::QualType type, Flow::Kind kind = Flow::Kind::copied);
  void flow(Slot from, Slot to, Flow::Kind kind = Flow::Kind::copied);
  void use(Slot slot, Use kind, clang::SourceLocation at, std::string what = {}, std::uint64_t bytes = 0,
           EntityId entity = kNoEntity, Slot callee = kNoSlot);
  bool is_system(const clang::Decl& decl) const { return log_.locations.is_system(decl.getLocation()); }

  // trail_overlaps.cpp
  enum class Touch : std::uint8_t { read, write, either };
  Touch touch_of(const clang::Expr& object) const;
  void touch_in_union(const clang::FieldDecl& field, Touch touch, clang::SourceLocation at);
  void follow_union(const clang::RecordDecl& record);
  // The bytes of an object of one type are read as an object of the other.
  void reinterpret(clang::QualType from, clang::QualType to, clang::SourceLocation at);
  struct Words;
  void overlap(const Words& stored, const Words& loaded, clang::SourceLocation at);
  void lose_words(const Words& words, clang::SourceLocation at);
  void store_word(const clang::FieldDecl& field, Slot slot, clang::SourceLocation at);
  void load_word(const clang::FieldDecl& field, Slot slot, clang::SourceLocation at);

  const Code& code_;
  UseLog& log_;
  Entities& entities_;
  UnitUses& out_;
  const clang::FunctionDecl* function_ = nullptr;  // The one that is being walked.
  llvm::DenseSet<std::pair<Slot, Slot>> flows_;
  llvm::DenseSet<std::pair<const clang::Decl*, const clang::Decl*>> overlaps_;  // Of records, and of members.
  llvm::DenseMap<const clang::FunctionDecl*, LibraryCall> library_calls_;
  std::set<std::tuple<Slot, Use, std::uint64_t, EntityId, Slot>> uses_;
};

}  // namespace structlayout::frontend
