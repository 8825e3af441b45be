// Follows the preprocessor from token to token and from file to file: it keeps the pragmas and the
// predefined macros in step, and stops a parse that passes a limit.
#pragma once

#include <functional>

#include "frontend/api/api_tokens.h"
#include "frontend/dialect/dialect_watch.h"
#include "frontend/dialect/macro_switcher.h"
#include "frontend/dialect/pragmas.h"
#include "frontend/files/file_cache.h"
#include "frontend/parse/clang.h"
#include "frontend/parse/diagnostic_collector.h"

namespace structlayout::frontend {

class ParseMonitor final : public clang::PPCallbacks {
 public:
  // Ends a parse that has passed a limit. It does not return.
  using Stop = std::function<void(Diagnostic)>;

  struct Parties {
    clang::Preprocessor& pp;
    Pragmas& pragmas;
    DialectWatch& dialect;
    MacroSwitcher& macros;
    Locations& locations;
    const SystemHeaders& system;
    const DiagnosticCollector& collector;
    FileView& files;
    ApiTokens* api;  // Null unless the API is asked for.
  };

  ParseMonitor(Parties parties, Stop stop);

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID previous,
                        clang::SourceLocation at) override;

  void MacroDefined(const clang::Token& /*name*/, const clang::MacroDirective* macro) override {
    with_.macros.defined(*macro->getMacroInfo(), with_.pp);
    if (with_.api != nullptr && with_.pp.getLangOpts().CPlusPlus &&
        roles_.back() == MacroSwitcher::FileRole::user)
      with_.api->names.define(*macro->getMacroInfo());
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    if (macro.getMacroInfo()->isBuiltinMacro()) note_builtin(name.getIdentifierInfo()->getName());
    if (with_.api != nullptr && !with_.pp.isParsingIfOrElifDirective())
      with_.api->exports.expand(*name.getIdentifierInfo());
  }

  // Stops the parse if it has used too much of the stack.
  void check_stack(clang::SourceLocation at) const;

  std::uint64_t tokens() const { return tokens_; }
  std::uint64_t includes() const { return includes_; }
  bool used_stand_in() const { return used_stand_in_; }
  bool used_built_in_libc() const { return used_built_in_libc_; }

  // A folder of the user's whose headers were read from an installed copy; else empty.
  const std::string& shadowed() const { return shadowed_; }
  // Whether any of those installed headers differs from the user's own.
  bool shadow_differs() const { return shadow_differs_; }

 private:
  // What the parser has taken since the last separator.
  struct Phrase {
    std::uint64_t tokens = 0;
    std::uint64_t steps = 0;
  };

  void look_for_own_copy(llvm::StringRef installed, clang::SourceLocation at);
  void note_builtin(llvm::StringRef macro) const;
  void see(const clang::Token& token);
  void measure_phrase(const clang::Token& token);
  void measure_macro_use(const clang::Token& token);
  void enter(clang::FileID file, clang::SrcMgr::CharacteristicKind kind, clang::SourceLocation at);
  void leave(clang::FileID file, clang::FileID previous);
  void skip_rest_of(clang::FileID file);
  void pass_limit(clang::SourceLocation at, std::string_view what, std::uint64_t limit);

  Parties with_;
  Stop stop_;
  std::uintptr_t stack_floor_;
  std::vector<MacroSwitcher::FileRole> roles_;  // Of the open files.
  std::uint64_t tokens_ = 0;
  unsigned parser_tokens_ = 0;
  Phrase phrase_;
  unsigned macro_depth_ = 0;
  std::uint64_t includes_ = 0;
  std::string shadowed_;
  bool shadow_differs_ = false;
  bool used_stand_in_ = false;
  bool used_built_in_libc_ = false;
};

}  // namespace structlayout::frontend
