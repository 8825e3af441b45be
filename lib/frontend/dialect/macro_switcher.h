// Which compiler the headers believe they are talking to.
//
// The user's headers must see the chosen compiler's macros, since #ifdefs pick the packing. The
// toolchain's headers must see Clang's, or they use extensions that Clang lacks; and MinGW-w64's, where
// they stand in for the Windows SDK, must see a GNU compiler. So the macros change at each file boundary.
//
// Among the user's macros, "~PATTERN" hides those of Clang's that match, and a later "~!PATTERN" spares them.
// "+NAME=GUARD" gives the user the stand-in's NAME once the stand-in has defined GUARD.
#pragma once

#include <array>

#include "frontend/parse/clang.h"
#include "model/flags.h"
#include "model/toolchain.h"

namespace structlayout::frontend {

class MacroSwitcher {
 public:
  enum class FileRole : std::uint8_t { toolchain, user, stand_in };

  // Adds the definitions that the roles need to `options`, ahead of those `given` by the user.
  MacroSwitcher(const PredefinedMacros& predefined, const std::vector<Flag>& given,
                clang::PreprocessorOptions& options);

  // To be called only once the predefined macros have been read.
  void assume(FileRole role, clang::Preprocessor& pp, clang::SourceLocation at);

  // To be told of each new macro. One of the toolchain's keeps its meaning in the user's headers, though it
  // uses macros that are hidden there.
  void defined(const clang::MacroInfo& macro, clang::Preprocessor& pp) {
    if (role_ != FileRole::user) keep_meaning_of(macro, pp);
  }

  // Keeps each role's present values in macros, so that a copy of this can go on from a precompiled header.
  // False if a value cannot be kept in that way.
  bool put_away(clang::Preprocessor& pp);

 private:
  // How to find a macro's first values, in any preprocessor.
  struct Planned {
    std::string name;
    std::array<std::optional<std::string>, 3> alias;  // By role: the macro that holds the value.
    bool hidden = false;
    std::string guard;  // Until this macro is defined, the user does not get the stand-in's value.
  };

  // The same macro in the present preprocessor.
  struct Switched {
    clang::IdentifierInfo* identifier = nullptr;
    std::array<clang::MacroInfo*, 3> value{};
    const clang::IdentifierInfo* guard = nullptr;
  };

  void give(FileRole role, const Macro& macro, clang::PreprocessorOptions& options);
  void look_up(clang::Preprocessor& pp);
  void hide_macros(clang::Preprocessor& pp);
  void share_guarded(clang::Preprocessor& pp);
  void keep_meaning_of(const clang::MacroInfo& macro, clang::Preprocessor& pp);
  // A macro that has Clang's value of this hidden one, whatever the role.
  clang::IdentifierInfo* private_copy(const clang::IdentifierInfo* hidden, clang::Preprocessor& pp);

  std::vector<std::string> given_;  // The names in -D and -U, which hold everywhere.
  // look_up() empties these two, and fills the next two.
  std::vector<Planned> planned_;
  std::vector<std::string> patterns_;  // Which macros to hide.
  std::vector<Switched> macros_;
  // Clang's value of each hidden macro, or null once a private copy has that value.
  llvm::DenseMap<const clang::IdentifierInfo*, clang::MacroInfo*> hidden_;
  FileRole role_ = FileRole::toolchain;
};

}  // namespace structlayout::frontend
