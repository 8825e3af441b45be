#include "frontend/lints.h"

#include "model/format.h"

namespace structlayout {
namespace {

// `struct s { ... } __packed;` with no such macro declares a variable, and packs nothing.
void warn_of_packing_name(const clang::DeclaratorDecl& decl, Locations& locations, Diagnostics& out) {
  const clang::RecordDecl* record = decl.getType()->getAsRecordDecl();
  if (record == nullptr || decl.getIdentifier() == nullptr ||
      record->getBeginLoc() != decl.getTypeSpecStartLoc())
    return;
  if (!looks_like_packing(decl.getName()) || locations.is_system(decl.getLocation())) return;
  const std::string name = decl.getName().str();
  out.push_back({Severity::warning, "packed-undefined", locations.place(decl.getLocation()),
                 text("{} is not defined, so it names a variable and nothing is packed", name),
                 text("define it: -D'{}=__attribute__((packed))'", name)});
}

void warn_of_attribute(const clang::RecordDecl& record, Compiler compiler, Locations& locations,
                       Diagnostics& out) {
  const auto* packed = record.getAttr<clang::PackedAttr>();
  if (packed == nullptr) return;
  if (compiler == Compiler::msvc) {
    out.push_back(
        {Severity::warning, "gnu-attribute", locations.place(packed->getLocation()),
         "MSVC cannot compile __attribute__((packed)); this record is laid out as clang-cl reads it",
         "use #pragma pack(push, 1), which every compiler takes"});
  } else if (compiler == Compiler::gcc && llvm::all_of(record.specific_attrs<clang::PackedAttr>(),
                                                       std::mem_fn(&clang::Attr::isInherited))) {
    out.push_back({Severity::warning, "attribute-ignored", locations.place(packed->getLocation()),
                   "GCC ignores packed on a forward declaration", "put it on the definition"});
  }
}

// A negative array bound is the old way to assert. It is harmless unless a record or an enum rests on it.
bool spoils_a_type(const Declarations& declarations, clang::SourceLocation at) {
  const auto spoilt = [&](const clang::TagDecl* tag) {
    return tag->isInvalidDecl() ||
           tag->getASTContext().getSourceManager().isPointWithin(at, tag->getBeginLoc(), tag->getEndLoc());
  };
  return std::ranges::any_of(declarations.records, spoilt) || std::ranges::any_of(declarations.enums, spoilt);
}

}  // namespace

void warn_of_lost_packing(const Declarations& declarations, Compiler compiler, Locations& locations,
                          Diagnostics& out) {
  for (const clang::VarDecl* variable : declarations.variables)
    warn_of_packing_name(*variable, locations, out);
  for (const clang::RecordDecl* record : declarations.records) {
    if (locations.is_system(record->getLocation())) continue;
    for (const clang::FieldDecl* field : record->fields()) warn_of_packing_name(*field, locations, out);
    warn_of_attribute(*record, compiler, locations, out);
  }
  for (const clang::TypedefNameDecl* alias : declarations.typedefs) {
    const clang::RecordDecl* record = alias->getUnderlyingType()->getAsRecordDecl();
    if (record != nullptr && alias->getName().starts_with("__packed") &&
        !locations.is_system(alias->getLocation())) {
      out.push_back({Severity::warning, "packed-undefined", locations.place(alias->getLocation()),
                     "__packed is not defined, so it names a type and nothing is packed",
                     "define it: -D'__packed=__attribute__((packed))'"});
    }
  }
}

void import_assertions(const Declarations& declarations, const Complaints& complaints, Importer& importer,
                       Locations& locations, Unit& unit, Diagnostics& out) {
  const auto as_warning = [&](Diagnostic diagnostic, std::string message) {
    diagnostic.severity = Severity::warning;
    diagnostic.code = "static-assert";
    diagnostic.message = std::move(message);
    diagnostic.next_step = "compare it with the layouts";
    out.push_back(std::move(diagnostic));
  };
  std::vector<clang::SourceRange> taken;
  for (const clang::StaticAssertDecl* decl : declarations.assertions) {
    const clang::Expr* condition = decl->getAssertExpr();
    if (condition == nullptr || (!decl->isFailed() && locations.is_system(decl->getLocation()))) continue;
    if (!importer.measures(condition)) continue;
    const auto* message = llvm::dyn_cast_or_null<clang::StringLiteral>(decl->getMessage());
    unit.assertions.push_back(
        {importer.constant(*condition),
         message != nullptr && message->getCharByteWidth() == 1 ? message->getString().str() : "",
         locations.of(decl->getLocation())});
    if (decl->isFailed()) taken.push_back(decl->getSourceRange());
  }
  for (const clang::TypedefNameDecl* alias : declarations.typedefs) {
    const auto array = alias->getTypeSourceInfo()->getTypeLoc().getAs<clang::ConstantArrayTypeLoc>();
    if (!array || alias->isInvalidDecl() || alias->isReferenced() ||
        locations.is_system(alias->getLocation()) || !importer.measures(array.getSizeExpr())) {
      continue;
    }
    const Constant bound = importer.constant(*array.getSizeExpr());
    unit.exprs.push_back({.op = Op::less_equal, .signed_operands = true, .operands = {Constant{}, bound}});
    unit.assertions.push_back(
        {{1, unit.exprs.size() - 1}, alias->getName().str(), locations.of(alias->getLocation())});
  }
  const bool spoilt = std::ranges::any_of(declarations.records, &clang::Decl::isInvalidDecl);
  for (const auto& [at, diagnostic] : complaints.failed_assertions) {
    const auto within = [&, at = at](clang::SourceRange range) {
      return declarations.assertions.front()->getASTContext().getSourceManager().isPointWithin(
          at, range.getBegin(), range.getEnd());
    };
    if (spoilt) {
      out.push_back(diagnostic);
    } else if (std::ranges::none_of(taken, within)) {
      as_warning(diagnostic, diagnostic.message);
    }
  }
  for (const auto& [at, diagnostic] : complaints.negative_arrays) {
    if (spoils_a_type(declarations, at)) {
      out.push_back(diagnostic);
    } else {
      as_warning(diagnostic, "an assertion by array size fails with Clang's numbers: " + diagnostic.message);
    }
  }
}

}  // namespace structlayout
