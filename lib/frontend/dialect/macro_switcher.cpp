#include "frontend/dialect/macro_switcher.h"

#include <map>
#include <span>
#include <utility>

#include "support/names.h"

namespace structlayout::frontend {
namespace {

constexpr auto kUserRole = static_cast<std::size_t>(MacroSwitcher::FileRole::user);

std::string alias_for(std::size_t role, const std::string& name) {
  return "__structlayout_" + std::to_string(role) + name;
}

// Which names some patterns hide. Each parse asks about the same few hundred, so the answers are kept.
class HiddenMacros {
 public:
  static HiddenMacros& of(const std::vector<std::string>& patterns) {
    thread_local std::map<std::vector<std::string>, HiddenMacros> known;
    return known.try_emplace(patterns, patterns).first->second;
  }

  explicit HiddenMacros(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {}

  bool hides(llvm::StringRef name) {
    const auto [answer, added] = answers_.try_emplace(name);
    if (added) answer->second = matches(name) && !name.starts_with_insensitive("__structlayout_");
    return answer->second;
  }

 private:
  bool matches(std::string_view name) const {
    for (const std::string_view pattern : llvm::reverse(patterns_)) {
      const bool spares = pattern.starts_with('!');
      if (glob_matches(pattern.substr(spares ? 1 : 0), name)) return !spares;
    }
    return false;
  }

  std::vector<std::string> patterns_;
  llvm::StringMap<bool> answers_;
};

}  // namespace

MacroSwitcher::MacroSwitcher(const PredefinedMacros& predefined, const std::vector<Flag>& given,
                             clang::PreprocessorOptions& options) {
  for (const Flag& flag : given) given_.push_back(flag.value.substr(0, flag.value.find_first_of("=(")));
  for (const Macro& macro : predefined.everywhere) {
    options.addMacroUndef(macro.name.substr(0, macro.name.find('(')));
    if (macro.value) options.addMacroDef(macro.name + '=' + *macro.value);
  }
  for (const FileRole role : {FileRole::user, FileRole::stand_in}) {
    for (const Macro& macro : role == FileRole::user ? predefined.user : predefined.stand_in) {
      if (macro.name.starts_with('~')) {
        patterns_.push_back(macro.name.substr(1));
      } else if (macro.name.starts_with('+')) {
        const std::string name = macro.name.substr(1);
        if (!llvm::is_contained(given_, name))
          planned_.push_back({.name = name, .guard = macro.value.value_or("")});
      } else if (!llvm::is_contained(given_, macro.name)) {
        give(role, macro, options);
      }
    }
  }
}

void MacroSwitcher::give(FileRole role, const Macro& macro, clang::PreprocessorOptions& options) {
  const auto index = static_cast<std::size_t>(role);
  auto found = std::ranges::find(planned_, macro.name, &Planned::name);
  if (found == planned_.end()) found = planned_.insert(planned_.end(), {macro.name});
  found->alias[index] = macro.value ? alias_for(index, macro.name) : "";
  if (macro.value) options.addMacroDef(*found->alias[index] + '=' + *macro.value);
}

void MacroSwitcher::look_up(clang::Preprocessor& pp) {
  const auto named = [&](const std::string& name) {
    return name.empty() ? nullptr : pp.getIdentifierInfo(name);
  };
  for (const Planned& plan : planned_) {
    Switched macro{.identifier = named(plan.name), .guard = named(plan.guard)};
    for (std::size_t i = 0; i < macro.value.size(); ++i) {
      const clang::IdentifierInfo* source = plan.alias[i] ? named(*plan.alias[i]) : macro.identifier;
      if (source != nullptr) macro.value[i] = pp.getMacroInfo(source);
    }
    if (plan.hidden) hidden_[macro.identifier] = nullptr;
    macros_.push_back(macro);
  }
  if (!patterns_.empty()) hide_macros(pp);
  planned_.clear();
  patterns_.clear();
}

void MacroSwitcher::hide_macros(clang::Preprocessor& pp) {
  HiddenMacros& hidden = HiddenMacros::of(patterns_);
  std::vector<const clang::MacroInfo*> predefined;
  for (const auto& [identifier, state] : pp.macros()) {
    const llvm::StringRef name = identifier->getName();
    clang::MacroInfo* value = pp.getMacroInfo(identifier);
    if (value == nullptr || value->isBuiltinMacro() || llvm::is_contained(given_, name)) continue;
    predefined.push_back(value);
    if (!hidden.hides(name)) continue;
    const std::span<const Switched> known = std::span(macros_).first(planned_.size());
    std::size_t at = std::ranges::find(known, identifier, &Switched::identifier) - known.begin();
    if (at == planned_.size()) {
      at = macros_.size();
      macros_.push_back({pp.getIdentifierInfo(name), {value, value, value}});
    } else if (planned_[at].alias[kUserRole]) {
      continue;
    }
    macros_[at].value[kUserRole] = nullptr;
    hidden_[identifier] = value;
  }
  for (const clang::MacroInfo* macro : predefined) keep_meaning_of(*macro, pp);
}

void MacroSwitcher::share_guarded(clang::Preprocessor& pp) {
  for (Switched& macro : macros_) {
    if (macro.guard == nullptr || !pp.isMacroDefined(macro.guard)) continue;
    macro.value[kUserRole] = pp.getMacroInfo(macro.identifier);
    macro.guard = nullptr;
  }
}

clang::IdentifierInfo* MacroSwitcher::private_copy(const clang::IdentifierInfo* hidden,
                                                   clang::Preprocessor& pp) {
  clang::IdentifierInfo* copy = pp.getIdentifierInfo("__structlayout_own" + hidden->getName().str());
  if (clang::MacroInfo* value = std::exchange(hidden_[hidden], nullptr))
    pp.appendDefMacroDirective(copy, value);
  return copy;
}

void MacroSwitcher::keep_meaning_of(const clang::MacroInfo& macro, clang::Preprocessor& pp) {
  const llvm::ArrayRef<clang::Token> body = macro.tokens();
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (body[i].isNot(clang::tok::identifier)) continue;
    const clang::IdentifierInfo* name = body[i].getIdentifierInfo();
    if (!hidden_.contains(name) || macro.getParameterNum(name) >= 0 ||
        (i > 0 && body[i - 1].is(clang::tok::hashhash)) ||
        (i + 1 < body.size() && body[i + 1].is(clang::tok::hashhash)))
      continue;
    // NOLINTNEXTLINE(*-const-cast): the preprocessor allocated the tokens, and has no way to replace them.
    const_cast<clang::Token&>(body[i]).setIdentifierInfo(private_copy(name, pp));
  }
}

void MacroSwitcher::assume(FileRole role, clang::Preprocessor& pp, clang::SourceLocation at) {
  look_up(pp);
  if (role == role_) return;
  if (role_ == FileRole::stand_in) share_guarded(pp);
  for (Switched& macro : macros_) {
    // A header may have defined the macro for itself, as many do for __has_feature.
    clang::MacroInfo* now = macro.value[static_cast<std::size_t>(role_)] = pp.getMacroInfo(macro.identifier);
    clang::MacroInfo* next = macro.value[static_cast<std::size_t>(role)];
    if (next == now) continue;
    if (next != nullptr) {
      pp.appendDefMacroDirective(macro.identifier, next, at);
    } else {
      pp.appendMacroDirective(macro.identifier,
                              new (pp.getPreprocessorAllocator()) clang::UndefMacroDirective(at));
    }
  }
  role_ = role;
}

bool MacroSwitcher::put_away(clang::Preprocessor& pp) {
  const clang::SourceManager& sources = pp.getSourceManager();
  const clang::SourceLocation end = sources.getLocForEndOfFile(sources.getMainFileID());
  assume(FileRole::toolchain, pp, end);
  for (const Switched& macro : macros_) {
    Planned plan{.name = macro.identifier->getName().str(),
                 .hidden = hidden_.contains(macro.identifier),
                 .guard = macro.guard != nullptr ? macro.guard->getName().str() : ""};
    if (plan.hidden) private_copy(macro.identifier, pp);
    for (std::size_t i = 0; i < macro.value.size(); ++i) {
      clang::MacroInfo* value = macro.value[i];
      if (value == macro.value[static_cast<std::size_t>(role_)]) continue;
      if (value != nullptr && value->isBuiltinMacro()) return false;
      const std::string alias = value != nullptr ? alias_for(i, plan.name) : "";
      if (value != nullptr) pp.appendDefMacroDirective(pp.getIdentifierInfo(alias), value, end);
      plan.alias[i] = alias;
    }
    planned_.push_back(std::move(plan));
  }
  macros_.clear();
  hidden_.clear();
  return true;
}

}  // namespace structlayout::frontend
