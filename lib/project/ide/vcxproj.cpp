// From the items of an evaluated .vcxproj to cl's commands.
#include "project/ide/vcxproj.h"

#include <algorithm>
#include <array>

#include "model/gaps.h"
#include "project/flag_doubts.h"
#include "project/root.h"
#include "support/files.h"
#include "support/format.h"
#include "support/fs.h"
#include "support/names.h"
#include "support/paths.h"
#include "support/strings.h"

namespace structlayout::project {
namespace {

using msbuild::Unknown;

struct Meaning {
  std::string_view names;  // In lower case.
  std::string_view means;
};

constexpr auto kPlatforms = std::to_array<Meaning>({
    {"win32 x86", "i686-pc-windows-msvc"},
    {"x64", "x86_64-pc-windows-msvc"},
    {"arm", "thumbv7a-pc-windows-msvc"},
    {"arm64", "aarch64-pc-windows-msvc"},
});

// Each toolset stands for its last release. That of v143 is the version that we model.
constexpr auto kToolsets = std::to_array<Meaning>({
    {"v145", "cl -fms-compatibility-version=19.50"},
    {"v143", "cl"},
    {"v142", "cl -fms-compatibility-version=19.29"},
    {"v141 v141_xp", "cl -fms-compatibility-version=19.16"},
    {"v140 v140_xp", "cl -fms-compatibility-version=19.00"},
    {"v120 v120_xp", "cl -fms-compatibility-version=18.00"},
    {"v110 v110_xp", "cl -fms-compatibility-version=17.00"},
    {"v100 windows7.1sdk", "cl -fms-compatibility-version=16.00"},
    {"v90", "cl -fms-compatibility-version=15.00"},
    {"clangcl llvm llvm-vs* llvm_v*", "clang-cl"},
});

std::string_view meaning_of(std::span<const Meaning> table, const std::string& name) {
  const auto found =
      std::ranges::find_if(table, [&](const Meaning& row) { return is_listed(row.names, lowered(name)); });
  return found == table.end() ? "" : found->means;
}

struct ClSetting {
  const char* name;
  std::string_view flags;  // Each is VALUE=FLAG, with the value in lower case. A default has no flag.
  // For a setting that can change a layout only through these macros.
  const char* macros = nullptr;
};

constexpr auto kClSettings = std::to_array<ClSetting>({
    {"StructMemberAlignment", "default= 1byte=/Zp1 2bytes=/Zp2 4bytes=/Zp4 8bytes=/Zp8 16bytes=/Zp16"},
    {"LanguageStandard",
     "default= stdcpp14=/std:c++14 stdcpp17=/std:c++17 stdcpp20=/std:c++20 stdcpp23=/std:c++23preview "
     "stdcpplatest=/std:c++latest"},
    {"LanguageStandard_C", "default= stdc11=/std:c11 stdc17=/std:c17 stdclatest=/std:clatest"},
    {"DisableLanguageExtensions", "false= true=/Za"},
    {"CompileAsManaged", "false= true=/clr pure=/clr safe=/clr netcore=/clr"},
    {"CompileAsWinRT", "false= true=/ZW"},
    {"IgnoreStandardIncludePath", "false= true=/X"},
    {"UndefineAllPreprocessorDefinitions", "false= true=/u"},
    {"CallingConvention", "cdecl= stdcall=/Gz fastcall=/Gr vectorcall=/Gv"},
    {"RuntimeLibrary",
     "multithreaded=/MT multithreadeddebug=/MTd multithreadeddll=/MD multithreadeddebugdll=/MDd",
     "_DEBUG _DLL"},
    {"EnableEnhancedInstructionSet",
     "notset= noextensions=/arch:IA32 streamingsimdextensions=/arch:SSE streamingsimdextensions2=/arch:SSE2 "
     "advancedvectorextensions=/arch:AVX advancedvectorextensions2=/arch:AVX2 "
     "advancedvectorextensions512=/arch:AVX512 advancedvectorextensions101=/arch:AVX10.1",
     "__AVX* _M_IX86_FP __ARM_ARCH"},
    {"ExceptionHandling", "false= sync=/EHsc async=/EHa synccthrow=/EHs", "_CPPUNWIND"},
    {"RuntimeTypeInfo", "true= false=/GR-", "_CPPRTTI"},
    {"TreatWChar_tAsBuiltInType", "true= false=/Zc:wchar_t-", "_NATIVE_WCHAR_T_DEFINED"},
    {"UseStandardPreprocessor", "false= true=/Zc:preprocessor", "_MSVC_TRADITIONAL"},
    {"OpenMPSupport", "false= true=/openmp", "_OPENMP"},
    {"FloatingPointModel", "precise= strict=/fp:strict fast=/fp:fast", "_M_FP_*"},
    {"BasicRuntimeChecks",
     "default= stackframeruntimecheck=/RTCs uninitializedlocalusagecheck=/RTCu enablefastchecks=/RTC1",
     "__MSVC_RUNTIME_CHECKS"},
    {"ControlFlowGuard", "false= guard=/guard:cf", "_CONTROL_FLOW_GUARD"},
    {"OmitDefaultLibName", "false= true=/Zl", "_VC_NODEFAULTLIB"},
});

// `what` is a noun: "PreprocessorDefinitions", "the list of sources".
Diagnostic gap_of(const Unknown& unknown, std::string_view what) {
  if (unknown.kind == Unknown::Kind::unread) {
    return unknown_setting(unknown.place,
                           text("{} rests on {}, which cannot be worked out", what, unknown.spelling),
                           "pass the flags that it gives after --");
  }
  if (unknown.kind == Unknown::Kind::inserted) {
    return unknown_setting(unknown.place, text("{} uses {}, which nothing defines", what, unknown.spelling),
                           "set that property as an environment variable");
  }
  return gap_message(
      "project-option", unknown.place,
      text("nothing defines {}, so the project is read as a build without that option", unknown.spelling),
      "set that property as an environment variable, to the value that your build uses");
}

// cl skips all that stands before the #include of a precompiled header. We would read it.
unsigned skipped_directive(const std::string& source, const std::string& header) {
  if (std::error_code ignored; !fs::is_regular_file(source, ignored)) return 0;
  const std::string contents = read_file(source);
  const std::string name = lowered(file_name_of(header));
  unsigned line = 0;
  unsigned first = 0;
  for (const std::string_view raw : split(without_bom(contents), '\n')) {
    ++line;
    if (!trimmed(raw).starts_with('#')) continue;
    const std::string directive = lowered(trimmed(trimmed(raw).substr(1)));
    if (directive.starts_with("include") && directive.find(name) != std::string::npos) return first;
    if (first == 0 && is_listed("define* undef* include* pragma*pack*", directive)) first = line;
  }
  return 0;
}

// One configuration of one project.
class ClCommands {
 public:
  ClCommands(const msbuild::Evaluation& evaluation, const std::string& project,
             const std::string& configuration, IdeProject& out)
      : evaluation_(evaluation),
        place_(project_place(project)),
        folder_(fs::path(project).parent_path().generic_string()),
        configuration_(configuration),
        out_(out) {}

  void read() {
    for (const msbuild::Item& item : items("cudacompile")) out_.cuda_sources.push_back(item.name);
    for (const Unknown& unknown : evaluation_.for_sources) add_unread_sources(unknown);
    shared_.gaps = evaluation_.gaps;
    for (const Unknown& unknown : evaluation_.for_imports)
      shared_.gaps.push_back(gap_of(unknown, "an import"));
    const std::string type = lowered(value_of(evaluation_.properties, "ConfigurationType", shared_));
    if (items("clcompile").empty()) std::ranges::copy(shared_.gaps, std::back_inserter(out_.unread_parts));
    if (items("clcompile").empty() || type == "utility") return;
    if (type == "makefile") {
      skip("is built by a command of its own");
    } else if (choose_compiler()) {
      for (const msbuild::Item& item : items("clcompile")) add_source(item);
    }
  }

 private:
  std::span<const msbuild::Item> items(std::string_view type) const {
    const auto found = evaluation_.items.find(type);
    if (found == evaluation_.items.end()) return {};
    return found->second;
  }

  static const msbuild::Value* find(const msbuild::Values& values, std::string_view name) {
    const auto found = values.find(lowered(name));
    return found == values.end() ? nullptr : &found->second;
  }

  static std::string plain_value(const msbuild::Values& values, std::string_view name) {
    const msbuild::Value* value = find(values, name);
    return value == nullptr ? "" : std::string(trimmed(value->text));
  }

  // Escaped. Adds the gaps of what it rests on.
  std::string value_of(const msbuild::Values& values, std::string_view name, ProjectEntry& entry) const {
    const msbuild::Value* value = find(values, name);
    if (value == nullptr) return {};
    for (Unknown unknown : value->unknowns) {
      // Projects leave such places open for a build to add its own macros or flags.
      if (unknown.alone && is_listed("*PreprocessorDefinitions AdditionalOptions", name))
        unknown.kind = Unknown::Kind::tested;
      add_once(entry.gaps, gap_of(unknown, name));
    }
    for (const std::string_view start : {"@(", "%("}) {
      const std::size_t at = value->text.find(start);
      if (at == std::string::npos) continue;
      const std::string spelling = value->text.substr(at, value->text.find(')', at) + 1 - at);
      add_once(entry.gaps, gap_of({Unknown::Kind::unread, spelling, place_}, name));
    }
    return plain_value(values, name);
  }

  void add_unread_sources(const Unknown& unknown) {
    Diagnostic gap = gap_of(unknown, "the list of sources");
    if (unknown.kind != Unknown::Kind::tested) gap = unread_part(gap.place, gap.message, gap.next_step);
    out_.unread_parts.push_back(std::move(gap));
  }

  void skip(std::string_view why) {
    out_.unread_parts.push_back(
        unread_part(place_, text("the configuration {} {}, and is not read", configuration_, why),
                    "choose another with --config, or pass a target and flags in place of -p"));
  }

  bool choose_compiler() {
    const msbuild::Values& properties = evaluation_.properties;
    const std::string platform = plain_value(properties, "Platform");
    const std::string toolset = value_of(properties, "PlatformToolset", shared_);
    const std::string system = plain_value(properties, "ApplicationType");
    const std::string_view compiler = toolset.empty() ? "cl" : meaning_of(kToolsets, toolset);
    shared_.target = meaning_of(kPlatforms, platform);
    if (is_listed("linux android", lowered(system))) {
      skip("is for " + system);
    } else if (shared_.target.empty()) {
      skip("is for a platform that is not known");
    } else if (compiler.empty()) {
      skip(text("has the toolset {}, whose flags are not known", toolset));
    } else {
      for (const std::string_view word : split(compiler, ' ')) shared_.words.emplace_back(word);
      if (lowered(plain_value(properties, "EnableASAN")) == "true")
        shared_.words.emplace_back("-fsanitize=address");
      return true;
    }
    return false;
  }

  void add_setting(const ClSetting& setting, const msbuild::Values& metadata, ProjectEntry& entry) const {
    const msbuild::Value* given = find(metadata, setting.name);
    if (given == nullptr) return;
    const std::string value = setting.macros != nullptr ? plain_value(metadata, setting.name)
                                                        : value_of(metadata, setting.name, entry);
    const std::vector<std::string_view> rows = split(setting.flags, ' ');
    const auto row = std::ranges::find_if(
        rows, [&](std::string_view each) { return each.starts_with(lowered(value) + '='); });
    const bool known = value.empty() || row != rows.end();
    if (row != rows.end() && !row->ends_with('=')) entry.words.emplace_back(row->substr(value.size() + 1));
    if (setting.macros == nullptr && !known) {
      entry.gaps.push_back(
          unknown_setting(place_, text("{} has the value {}, which is not known", setting.name, value),
                          "pass the flag that it stands for after --"));
    } else if (setting.macros != nullptr && (!known || !given->unknowns.empty())) {
      entry.doubts.push_back({Doubt::About::macros, setting.macros, "unknown-macro",
                              text("the project's {} depends on {}, which is not known", setting.name,
                                   known ? given->unknowns.front().spelling : value),
                              "say what the compiler does with -D or -U"});
    }
  }

  void add_folders(const std::string& list, const char* flag, ProjectEntry& entry) const {
    for (const std::string& folder : msbuild::list_of(list)) {
      if (!msbuild::is_microsofts(folder)) entry.words.push_back(flag + project_path(folder_, folder));
    }
  }

  void add_macros(const msbuild::Values& metadata, ProjectEntry& entry) const {
    for (std::string& macro : msbuild::list_of(value_of(metadata, "PreprocessorDefinitions", entry))) {
      if (is_listed("\"*\"", macro)) macro = macro.substr(1, macro.size() - 2);
      for (std::size_t at = macro.find("\\\""); at != std::string::npos; at = macro.find("\\\"", at))
        macro.erase(at, 1);
      if (macro.find("@(") == std::string::npos && !macro.empty()) entry.words.push_back("-D" + macro);
    }
    for (const std::string& name :
         msbuild::list_of(value_of(metadata, "UndefinePreprocessorDefinitions", entry)))
      entry.words.push_back("-U" + name);
  }

  // cl does not look for a precompiled header's source, so that need not be on the include path.
  void add_precompiled_header(const msbuild::Values& metadata, ProjectEntry& entry) const {
    if (lowered(plain_value(metadata, "PrecompiledHeader")) != "use") return;
    for (const msbuild::Item& item : items("clcompile")) {
      if (lowered(plain_value(item.metadata, "PrecompiledHeader")) == "create")
        entry.words.push_back("/clang:-idirafter" + fs::path(item.name).parent_path().generic_string());
    }
    const std::string header = plain_value(metadata, "PrecompiledHeaderFile");
    const std::string source = in_real_case(entry.source);
    if (header.empty() || !plain_value(metadata, "ForcedIncludeFiles").empty()) return;
    if (const unsigned line = skipped_directive(source, header); line != 0) {
      entry.gaps.push_back(unknown_setting(
          project_place(source, line),
          text("cl skips this line, since it is above the precompiled {}, but structlayout reads it", header),
          "move the line below that #include, or remove it"));
    }
  }

  void add_source(const msbuild::Item& item) {
    const msbuild::Values& metadata = item.metadata;
    if (const msbuild::Value* excluded = find(metadata, "ExcludedFromBuild")) {
      for (const Unknown& unknown : excluded->unknowns) add_unread_sources(unknown);
      if (lowered(trimmed(excluded->text)) == "true") return;
    }
    ProjectEntry entry = shared_;
    entry.source = item.name;
    entry.folder = folder_;
    const std::string compile_as = lowered(value_of(metadata, "CompileAs", entry));
    const bool is_c = compile_as == "compileasc" ||
                      (!compile_as.starts_with("compileas") && lowered(item.name).ends_with(".c"));
    entry.language = is_c ? Language::c : Language::cxx;
    const std::string managed = lowered(plain_value(evaluation_.properties, "CLRSupport"));
    if (!is_c && !managed.empty() && managed != "false" && plain_value(metadata, "CompileAsManaged").empty())
      entry.words.emplace_back("/clr");
    for (const ClSetting& setting : kClSettings) add_setting(setting, metadata, entry);
    if (!entry.target.starts_with("i686")) std::erase(entry.words, "/Gr");  // Only x86 has __fastcall.
    add_macros(metadata, entry);
    add_folders(value_of(metadata, "AdditionalIncludeDirectories", entry), "-I", entry);
    for (const std::string& header : msbuild::list_of(value_of(metadata, "ForcedIncludeFiles", entry)))
      entry.words.push_back("-FI" + project_path("", header));
    std::string options = msbuild::unescaped(value_of(metadata, "AdditionalOptions", entry));
    std::ranges::replace(options, '\n', ' ');
    for (std::string& word : split_command(options, Quoting::windows)) {
      if (is_listed("[-/]T[CP]", word)) entry.language = word.back() == 'C' ? Language::c : Language::cxx;
      if (!word.starts_with("@(")) entry.words.push_back(std::move(word));
    }
    add_folders(value_of(evaluation_.properties, "IncludePath", entry), "-I", entry);
    add_folders(value_of(evaluation_.properties, "ExternalIncludePath", entry), "-imsvc", entry);
    add_precompiled_header(metadata, entry);
    out_.entries.push_back(std::move(entry));
  }

  const msbuild::Evaluation& evaluation_;
  Place place_;
  std::string folder_;
  const std::string& configuration_;
  IdeProject& out_;
  ProjectEntry shared_;  // What all of its entries start from.
};

}  // namespace

std::vector<std::string> VcxprojReader::configurations(const std::string& project) {
  std::vector<std::string> names;
  msbuild::Evaluation evaluation = evaluator_.evaluate(project, solution_, "");
  for (msbuild::Item& item : evaluation.items["projectconfiguration"]) names.push_back(std::move(item.name));
  // They may be in an imported file that is missing.
  if (names.empty() && !evaluation.gaps.empty()) {
    const Diagnostic& why = evaluation.gaps.front();
    throw Error(kProjectCode, why.place, why.message, why.next_step);
  }
  return names;
}

void VcxprojReader::read(const std::string& project, const std::string& configuration) {
  const msbuild::Evaluation evaluation = evaluator_.evaluate(project, solution_, configuration);
  ClCommands(evaluation, project, configuration, out_).read();
}

IdeProject read_vcxproj(const std::string& path, ConfigurationChoice& choice) {
  IdeProject project;
  VcxprojReader reader(solution_of(path), project);
  for (const std::string& configuration : reader.configurations(path)) {
    if (choice.takes(configuration)) reader.read(path, configuration);
  }
  return project;
}

}  // namespace structlayout::project
