#include "frontend/parse/diagnostic_collector.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Triple.h>

#include <array>

#include "frontend/dialect/error_directives.h"
#include "frontend/files/locations.h"
#include "support/format.h"
#include "support/limits.h"
#include "support/names.h"
#include "support/strings.h"

namespace structlayout::frontend {
namespace {

namespace diag = clang::diag;

constexpr std::size_t kLongestLine = 200;

constexpr const char* kRealSdk =
    "pass --sysroot with Visual Studio's folder and again with the Windows SDK's";
// The commonest names that <windows.h> declares.
constexpr std::string_view kWindowsNames =
    "BOOL BOOLEAN BYTE WORD DWORD* CHAR WCHAR TCHAR UCHAR SHORT USHORT INT UINT* LONG* ULONG* FLOAT VOID "
    "PVOID "
    "LPVOID LP*STR P*STR SIZE_T HANDLE HRESULT HWND HMODULE HINSTANCE GUID LARGE_INTEGER FILETIME RECT POINT "
    "CRITICAL_SECTION WINAPI CALLBACK MAX_PATH";

constexpr std::array kWantedWarnings{
    +diag::ext_multi_line_line_comment,     +diag::warn_nested_block_comment,
    +diag::warn_declspec_attribute_ignored, +diag::warn_attribute_ignored,
    +diag::warn_unknown_attribute_ignored,
};

Diagnostic described(const clang::Diagnostic& info) {
  llvm::SmallString<128> message;
  info.FormatDiagnostic(message);
  Diagnostic made{.code = "parse", .message = valid_utf8(message.str())};
  if (!info.hasSourceManager() || info.getLocation().isInvalid()) return made;
  const clang::SourceManager& sources = info.getSourceManager();
  const auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(info.getLocation()));
  const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  if (!file) return made;
  made.place = {tidy_path(file->getName()), sources.getLineNumber(id, offset)};
  const unsigned column = sources.getColumnNumber(id, offset);
  const llvm::StringRef line = sources.getBufferData(id).substr(offset - (column - 1)).take_until([](char c) {
    return c == '\n' || c == '\r';
  });
  if (line.size() <= kLongestLine) {
    made.source_line = valid_utf8(line);
    made.column = column;
  }
  return made;
}

// The last place in the user's own files on the way to a system header.
std::string included_from(const clang::Diagnostic& info) {
  if (!info.hasSourceManager() || info.getLocation().isInvalid()) return {};
  const clang::SourceManager& sources = info.getSourceManager();
  clang::SourceLocation at = sources.getFileLoc(info.getLocation());
  if (!sources.isInSystemHeader(at)) return {};
  while (at.isValid() && sources.isInSystemHeader(at)) at = sources.getIncludeLoc(sources.getFileID(at));
  if (at.isInvalid() || sources.getFilename(at).empty()) return {};
  return text(" (included from {}:{})", tidy_path(sources.getFilename(at)),
              sources.getSpellingLineNumber(at));
}

bool is_in_system_header(const clang::Diagnostic& info) { return !included_from(info).empty(); }

std::string_view text_before(const clang::Diagnostic& info) {
  const clang::SourceManager& sources = info.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(info.getLocation()));
  return sources.getBufferData(file).take_front(offset);
}

// The first name in quotes.
std::string_view quoted_in(std::string_view message) {
  return llvm::StringRef(message).split('\'').second.split('\'').first;
}

// Where Clang found a header that it was not told to look for: beside the file that includes it or, as MSVC
// searches, beside a file that includes that one.
std::string includers_folder_with(std::string_view header, const clang::Diagnostic& info) {
  const clang::SourceManager& sources = info.getSourceManager();
  for (clang::SourceLocation at = sources.getFileLoc(info.getLocation()); at.isValid();
       at = sources.getIncludeLoc(sources.getFileID(at))) {
    const std::string folder = llvm::sys::path::parent_path(tidy_path(sources.getFilename(at))).str();
    if (!folder.empty() && sources.getFileManager().getOptionalFileRef(text("{}/{}", folder, header)))
      return folder;
  }
  return ".";
}

bool lacks_windows_name(const Diagnostic& diagnostic, const Target& target) {
  const llvm::StringRef message = diagnostic.message;
  return (message.contains("unknown type") || message.contains("undeclared")) &&
         llvm::Triple(target.triple).isOSWindows() && is_listed(kWindowsNames, quoted_in(message));
}

std::string packing_word_in(llvm::StringRef line) {
  const auto in_name = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  if (line.contains("__attribute__")) return {};
  while (!(line = line.drop_until(in_name)).empty()) {
    const llvm::StringRef word = line.take_while(in_name);
    if (looks_like_packing(word)) return word.str();
    line = line.drop_front(word.size());
  }
  return {};
}

// The real compiler accepts these, they concern no type, and Clang guesses nothing in going on.
bool is_harmless(const clang::Diagnostic& info, const Diagnostic& diagnostic, Compiler compiler) {
  switch (info.getID()) {
    // armcc lets a variable name any register: `register int x __asm("ipsr");`
    case diag::err_asm_unknown_register_name: return compiler == Compiler::armcc;
    case diag::err_attribute_wrong_number_arguments:
      return diagnostic.message.find("malloc") != std::string::npos;
    case diag::err_builtin_definition:
    case diag::err_builtin_redeclare:
    case diag::err_attribute_dll_not_extern:
    case diag::err_attribute_dllimport_function_definition: return true;
    default: return false;
  }
}

}  // namespace

bool looks_like_packing(llvm::StringRef name) {
  const bool macro_like = name.starts_with("_") || name == name.upper();
  return macro_like && !name.contains_insensitive("unpack") &&
         (name.contains_insensitive("packed") || name.trim('_').equals_insensitive("pack"));
}

// Clang makes errors of some things that real compilers merely warn of, so those errors are dropped too. An
// implicit int stays an error: it is a guess at a type.
void DiagnosticCollector::choose_warnings(clang::DiagnosticsEngine& engine) {
  engine.setSuppressSystemWarnings(true);
  engine.setIgnoreAllWarnings(false);
  engine.setErrorLimit(0);  // Clang would also count the errors that we drop.
  for (const unsigned id : kWantedWarnings) engine.setSeverity(id, diag::Severity::Warning, {});
  for (const unsigned id : {+diag::ext_missing_type_specifier, +diag::warn_missing_type_specifier}) {
    engine.setSeverity(id, diag::Severity::Error, {});
  }
}

void DiagnosticCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                           const clang::Diagnostic& info) {
  using Level = clang::DiagnosticsEngine::Level;
  const unsigned id = info.getID();
  if (level < Level::Warning || exhausted()) return;
  if (std::ranges::find(kWantedWarnings, id) != kWantedWarnings.end()) {
    add_warning(info, described(info));
    return;
  }
  const bool guess = id == diag::ext_missing_type_specifier || id == diag::warn_missing_type_specifier;
  if (!guess && (level == Level::Warning ||
                 !info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(id).empty())) {
    return;
  }
  Diagnostic diagnostic = described(info);
  if (is_harmless(info, diagnostic, target_.compiler)) return;
  diagnostic.next_step = next_step(info, diagnostic);
  diagnostic.message += included_from(info);
  if (id == diag::err_static_assert_failed || id == diag::err_static_assert_requirement_failed) {
    failed_assertions.push_back({info.getLocation(), diagnostic});
  } else if (id == diag::err_typecheck_negative_array_size || id == diag::err_decl_negative_array_size) {
    negative_arrays.push_back({info.getLocation(), diagnostic});
  } else {
    const bool last = level == Level::Fatal || id == diag::err_pp_hash_error || diagnostic.code == "limit";
    errors_ = last ? most_errors : errors_ + 1;
    errors.push_back({info.getLocation(), diagnostic});
    out_.push_back(std::move(diagnostic));
  }
}

void DiagnosticCollector::add_warning(const clang::Diagnostic& info, Diagnostic diagnostic) {
  const llvm::StringRef message = diagnostic.message;
  diagnostic.severity = Severity::warning;
  if (info.getID() == diag::ext_multi_line_line_comment) {
    diagnostic.code = "comment-swallows-line";
    // In Shift-JIS, GBK and Big5 that byte may end a character, and then the real compiler reads the next
    // line.
    const clang::SourceManager& sources = info.getSourceManager();
    const auto [file, offset] = sources.getDecomposedLoc(info.getLocation());
    if (!llvm::isASCII(sources.getBufferData(file).take_front(offset + 1).rsplit('\\').first.take_back()))
      diagnostic.gap.emplace();
    diagnostic.message = "this comment ends in a backslash, so the next line is part of it";
    diagnostic.next_step =
        "remove that backslash; for Shift-JIS, GBK or Big5 text, pass -- -finput-charset=NAME";
  } else if (info.getID() == diag::warn_nested_block_comment) {
    // Only where a declaration stands before it: "dir/*.h" in prose is harmless.
    if (!llvm::StringRef(diagnostic.source_line).take_front(diagnostic.column).contains(';')) return;
    diagnostic.code = "comment-swallows-line";
    diagnostic.message = "an earlier comment is still open here, so this line is part of it";
    diagnostic.next_step = "close that comment with */";
  } else if (message.contains("pack") || message.contains("'align") || message.contains("'__align")) {
    diagnostic.code = "attribute-ignored";
    diagnostic.next_step =
        info.getID() == diag::warn_unknown_attribute_ignored
            ? "GCC and Clang spell them __attribute__((packed)) and __attribute__((aligned(N)))"
            : "put it right after the struct keyword, or after the closing brace";
  } else {
    return;
  }
  out_.push_back(std::move(diagnostic));
}

std::string DiagnosticCollector::step_for_missing_file(Diagnostic& diagnostic) const {
  // The C++ library's headers have no extension.
  if (!system_.cxx_advice.empty() && diagnostic.message.find_first_of("./") == std::string::npos) {
    diagnostic.code = "no-cxx-library";
    return text("no C++ library was found for {}: {}", target_.name, system_.cxx_advice);
  }
  diagnostic.code = "missing-include";
  constexpr const char* kFolder = "pass its folder with -I";
  if (!system_.stand_in.empty()) return text("{}; for a header of Microsoft's, {}", kFolder, kRealSdk);
  if (!system_.advice.empty()) return text("{}; for a system header, {}", kFolder, system_.advice);
  if (!system_.foreign) return kFolder;
  return text("{}; the host's headers are not read for {}, so a system header needs --sysroot", kFolder,
              target_.name);
}

std::string DiagnosticCollector::step_for_unknown_name(Diagnostic& diagnostic) const {
  diagnostic.code = "unknown-name";
  if (is_listed("namespace class template using constexpr", quoted_in(diagnostic.message)))
    return "this is C++: pass -x c++, which shows any errors that the header has as C++";
  if (system_.advice.empty() && lacks_windows_name(diagnostic, target_))
    return "if the header expects <windows.h> before it, pass -- -include windows.h";
  // Microsoft's <stddef.h> and <stdint.h> bring in its annotations, and those that stand in for them do not.
  if (!system_.stand_in.empty() && glob_matches("_[A-Z][a-z]*_", quoted_in(diagnostic.message)))
    return "this looks like one of Microsoft's annotations: pass -- -include sal.h";
  constexpr const char* kHeader =
      "name the header that declares it with -- -include FILE, or define it with -D";
  if (!system_.stand_in.empty())
    return text("{}; if it is in the Windows SDK, MinGW-w64's stand-in lacks it: {}", kHeader, kRealSdk);
  return system_.advice.empty() ? kHeader : text("{}; for a system header, {}", kHeader, system_.advice);
}

std::string DiagnosticCollector::next_step(const clang::Diagnostic& info, Diagnostic& diagnostic) const {
  if (const std::size_t aka = diagnostic.message.find(" (aka '");
      diagnostic.message.find("__structlayout_unknown") != std::string::npos) {
    diagnostic.message =
        diagnostic.message.substr(0, aka) + ", whose layout only the target's own C library knows";
    diagnostic.code = "no-system-headers";
    return system_.advice.empty() ? "pass --sysroot with the target's headers" : system_.advice;
  }
  const bool msvc = target_.compiler == Compiler::msvc;
  switch (info.getID()) {
    case diag::err_pp_file_not_found: return step_for_missing_file(diagnostic);
    case diag::err_pp_file_not_found_angled_include_not_fatal:
      diagnostic.code = "missing-include";
      return "pass -I " + includers_folder_with(quoted_in(diagnostic.message), info);
    case diag::err_pp_expr_bad_token_lparen:
      if (is_listed("__has_* __is_*", quoted_in(diagnostic.message)) && target_.compiler != Compiler::clang)
        return text("{} lacks {}; if another compiler builds this header, pass {}--abi=clang",
                    proper_name(target_.compiler), quoted_in(diagnostic.message),
                    msvc ? "a target such as mingw64, or " : "");
      break;
    case diag::err_pp_include_too_deep:
      diagnostic.code = "limit";
      return "a header includes itself: give it an include guard";
    case diag::err_bracket_depth_exceeded:
      diagnostic.code = "limit";
      return text("the limit is {} levels; define the inner types on their own", limits::kBraceDepth);
    case diag::err_array_too_large: diagnostic.code = "limit"; return "check the array bounds";
    case diag::err_array_element_alignment:
      if (msvc)
        return "MSVC accepts an array of an over-aligned scalar, but Clang cannot parse it; align the array "
               "instead";
      break;
    case diag::err_bitfield_width_exceeds_type_width:
      if (msvc && diagnostic.message.find("(1 bit)") != std::string::npos) {
        return "MSVC accepts a _Bool bit-field wider than 1, but Clang cannot parse it; unsigned char has "
               "the same layout";
      }
      break;
    default: break;
  }
  // A header of the SDK, such as <winver.h>, can only mean the DWORD of <windows.h>.
  if (is_in_system_header(info) && system_.holds(diagnostic.place.file) &&
      lacks_windows_name(diagnostic, target_))
    return std::string(kIncludeWindowsFirst);
  if (is_in_system_header(info) && is_within(diagnostic.place.file, system_.stand_in))
    return text("this is in MinGW-w64's stand-in for the Windows SDK; for the real one, {}", kRealSdk);
  if (info.getID() == diag::err_pp_hash_error)
    return step_after_error_directive(text_before(info), diagnostic.message, target_);
  if (const std::string word = packing_word_in(diagnostic.source_line); !word.empty()) {
    return text("if {0} is a vendor's keyword, define it: -D'{0}=__attribute__((packed))'", word);
  }
  const llvm::StringRef message = diagnostic.message;
  if (message.starts_with("unknown type name '_Float"))
    return "Clang lacks this type of GCC's; define it as an equivalent type of the target, as with "
           "-D_Float128=__float128 on x86";
  if (message.contains("unknown type") || message.contains("undeclared") || message.contains("incomplete"))
    return step_for_unknown_name(diagnostic);
  return "check that the header compiles by itself for this target, with the -I and -D of your build";
}

}  // namespace structlayout::frontend
