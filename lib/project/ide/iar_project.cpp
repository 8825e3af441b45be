// IAR's .ewp, for Arm. Each configuration has a list of options, which a group or a file may override.
#include <algorithm>
#include <array>
#include <map>

#include "project/ide/formats.h"
#include "project/ide/xml_file.h"
#include "support/format.h"
#include "support/fs.h"
#include "support/names.h"
#include "support/os/host.h"
#include "support/paths.h"
#include "support/strings.h"

namespace structlayout::project {
namespace {

constexpr unsigned kDeepestIarGroup = 64;

// In a path, these stand for IAR's own folders. Our headers take the place of those in them.
constexpr std::string_view kIarFolders = "*$TOOLKIT_DIR$* *$EW_DIR$*";

struct IarCore {
  std::string_view core;
  std::string_view variant;  // The value of CoreVariant.
  std::string_view devices;  // In lower case. The first row that fits counts.
};

// A project names its device, and only IAR's own files say which core that has.
constexpr auto kIarCores = std::to_array<IarCore>({
    {"Cortex-M0+", "35",
     "*m0+* *m0p* stm32[cglu]0* stm32wb0* stm32wl3* atsam[cdlr]2* atsamd[01]* mkl* mke0* lpc8[0-4]? "
     "lpc8[0-4]?[!0-9]* "
     "rp2040* efm32[zh]g* mspm0*"},
    {"Cortex-M0", "34", "*[_-]m0 *[_-]cm0 stm32f0* nrf51* lpc11[0-3]* xmc1*"},
    {"Cortex-M4", "39",
     "*[_-]m4 *[_-]m4f *[_-]cm4 stm32f[34]* stm32[gl]4* stm32wb[1-5]* stm32wl[5e]* nrf52* atsam[de]5* "
     "atsam4* mk[0-9]* "
     "tm4c* msp432* xmc4* lpc40* lpc54* efm32wg*"},
    {"Cortex-M7", "41", "*[_-]m7 *[_-]cm7 stm32[fh]7* mimxrt10* atsam[esv]7*"},
    {"Cortex-M3", "38",
     "*[_-]m3 *[_-]cm3 stm32f[12]* stm32l1* lpc1[3578]* atsam3* lm3s* efm32[gl]g[2-9]* gd32f[12]*"},
    {"Cortex-M23", "58", "*[_-]m23 atsaml1* r7fa2*"},
    {"Cortex-M33", "59", "*[_-]m33 *[_-]cm33 stm32[hlu]5* stm32u3* stm32wba* nrf5[34]* nrf91* lpc55* rp235*"},
    {"Cortex-M55", "", "*[_-]m55 stm32n6*"},
    {"Cortex-M85", "", "*[_-]m85 r7fa8*"},
});

// What differs between cores. No layout does.
constexpr const char* kCoreMacros =
    "__CORE__ __ARM[0-9]*__ __ARM_ARCH* __ARM_PROFILE_* __ARM_FEATURE_* __ARM_MEDIA__ __ARMVFP* __ARM_FP";

struct IarSwitch {
  const char* name;
  std::string_view value;
  std::string_view flag;
};

constexpr auto kIarSwitches = std::to_array<IarSwitch>({
    {"GEndianMode", "1", "--endian=big"},
    {"CCSignedPlainChar", "0", "--char_is_signed"},
    {"IccCDialect", "0", "--c89"},
    {"IccExceptions2", "0", "--no_exceptions"},
    {"IccRTTI2", "0", "--no_rtti"},
});

using IarOptions = std::map<std::string, pugi::xml_node, std::less<>>;
using IarVariables = std::map<std::string, std::string, std::less<>>;

// The assembler has options of the same names, so only these two tools are read.
void take_iar_options(pugi::xml_node configuration, IarOptions& options) {
  for (const pugi::xml_node tool : configuration.children("settings")) {
    if (!is_listed("General ICCARM", text_at(tool, "name"))) continue;
    for (const pugi::xml_node option : tool.child("data").children("option"))
      options[text_at(option, "name")] = option;
  }
}

pugi::xml_node iar_option(const IarOptions& options, std::string_view name) {
  const auto found = options.find(name);
  return found == options.end() ? pugi::xml_node() : found->second;
}

std::string iar_state(const IarOptions& options, std::string_view name) {
  return text_at(iar_option(options, name), "state");
}

// The workspace's folder, and the variables that the user made for it.
IarVariables workspace_variables(const XmlFile& project) {
  const std::string name = lowered(file_name_of(project.path()));
  const std::vector<std::string> workspaces =
      nearest_files(project.folder(), ".eww", [&](const std::string& path) {
        return lowered(read_project_text(path)).find(name) != std::string::npos;
      });
  if (workspaces.empty()) return {};
  fs::path path = workspaces.front();
  IarVariables variables{{"WS_DIR", path.parent_path().generic_string()}};
  path.replace_extension(".custom_argvars");
  if (std::error_code ignored; workspaces.size() > 1 || !fs::exists(path, ignored)) return variables;
  const XmlFile file(path.generic_string(), "iarUserArgVars");
  for (const pugi::xml_node group : file.top().children("group")) {
    if (!group.attribute("active").as_bool(true)) continue;
    for (const pugi::xml_node variable : group.children("variable"))
      variables.emplace(text_at(variable, "name"), text_at(variable, "value"));
  }
  return variables;
}

class IarConfiguration {
 public:
  IarConfiguration(const XmlFile& file, pugi::xml_node configuration, IarVariables variables, IdeProject& out)
      : file_(file),
        configuration_(configuration),
        name_(text_at(configuration, "name")),
        variables_(std::move(variables)),
        out_(out) {
    const fs::path path = file.path();
    variables_.insert({{"PROJ_DIR", file.folder()},
                       {"PROJ_PATH", file.path()},
                       {"PROJ_FNAME", path.stem().string()},
                       {"CONFIG_NAME", name_}});
  }

  void read() {
    IarOptions options;
    take_iar_options(configuration_, options);
    if (text_at(configuration_, "toolchain/name") != "ARM" || iar_state(options, "OG_32_64Device") == "1") {
      out_.unread_parts.push_back(
          unread_part(file_.place(configuration_),
                      text("the configuration {} is not for 32-bit Arm, and is not read", name_),
                      "choose another with --config, or pass a target and flags in place of -p"));
      return;
    }
    read_members(file_.top(), options, 0);
  }

 private:
  void read_members(pugi::xml_node group, const IarOptions& inherited, unsigned depth) {
    if (depth > kDeepestIarGroup)
      throw Error(kProjectCode, file_.place(group), "the groups are nested too deeply", "flatten them");
    for (const pugi::xml_node member : group.children()) {
      const std::string_view kind = member.name();
      if ((kind != "group" && kind != "file") || is_excluded(member)) continue;
      IarOptions options = inherited;
      for (const pugi::xml_node own : member.children("configuration")) {
        if (text_at(own, "name") == name_) take_iar_options(own, options);
      }
      kind == "group" ? read_members(member, options, depth + 1) : add_source(member, options);
    }
  }

  bool is_excluded(pugi::xml_node member) const {
    for (const pugi::xml_node configuration : member.child("excluded").children("configuration")) {
      if (text_at(configuration) == name_) return true;
    }
    return false;
  }

  // Replaces each $NAME$, and each $_NAME_$ from the environment. A variable that is not known stays.
  std::string expanded(std::string_view words, unsigned depth = 0) const {
    const std::vector<std::string_view> parts = split(words, '$');
    if (parts.size() % 2 == 0) return std::string(words);
    std::string whole;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::string name(parts[i]);
      const auto known = variables_.find(name);
      if (i % 2 == 0) {
        whole += name;
      } else if (known != variables_.end() && depth < 2) {  // The user's variables may use IAR's.
        whole += expanded(known->second, depth + 1);
      } else {
        const std::string value =
            is_listed("_?*_", name) ? environment_variable(name.substr(1, name.size() - 2).c_str()) : "";
        whole += value.empty() ? text("${}$", name) : value;
      }
    }
    return whole;
  }

  static bool has_variable(const std::string& words) { return is_listed("*$?*$*", words); }

  // Leaves out those that rest on a variable that is not known.
  Words values(const IarOptions& options, std::string_view name, ProjectEntry& entry) const {
    Words found;
    for (const pugi::xml_node state : iar_option(options, name).children("state")) {
      std::string value = expanded(text_at(state));
      if (value.empty() || (name != "IExtraOptions" && is_listed(kIarFolders, value))) continue;
      if (!has_variable(value) || is_listed(kIarFolders, value)) {
        found.push_back(std::move(value));
        continue;
      }
      entry.gaps.push_back(unknown_setting(
          file_.place(state), text("{} has a variable whose value is not known", value),
          "define it in the workspace's .custom_argvars file; for $_NAME_$, set NAME in the environment"));
    }
    return found;
  }

  void add_processor(const IarOptions& options, ProjectEntry& entry) const {
    const std::string menu = iar_state(options, "OGChipSelectEditMenu");  // "STM32F407VG\tST STM32F407VG".
    const std::string device = menu.substr(0, menu.find_first_of("\t "));
    const bool by_core = iar_state(options, "OGCoreOrChip") == "0";
    const std::string variant = iar_state(options, "CoreVariant");
    const auto* by_variant =
        variant.empty() ? kIarCores.end() : std::ranges::find(kIarCores, variant, &IarCore::variant);
    const auto* row = by_core ? by_variant : std::ranges::find_if(kIarCores, [&](const IarCore& each) {
      return is_listed(each.devices, lowered(device));
    });
    // Where a device is chosen, CoreVariant may be left over from another device.
    const auto* taken = row != kIarCores.end() ? row : by_variant;
    const std::string_view core = taken != kIarCores.end() ? taken->core : "Cortex-M4";
    entry.words.push_back(text("--cpu={}", core));
    if (row == kIarCores.end()) {
      entry.doubts.push_back({Doubt::About::macros, kCoreMacros, "assumed-processor",
                              text("the core of {} is not known ({} is assumed)",
                                   by_core || device.empty() ? "the project" : device, core),
                              "name it, as in -- -mcpu=cortex-m4"});
    }
    const std::string fpu = iar_state(options, "FPU2");  // 0 is none, and 7 has double precision.
    if (fpu.empty() || fpu == "0" || is_listed("Cortex-M0* Cortex-M3 Cortex-M23", core)) {
      entry.words.emplace_back("--fpu=none");
    } else {
      entry.words.emplace_back(core == "Cortex-M4" ? "--fpu=VFPv4_sp"
                                                   : (fpu == "7" ? "--fpu=VFPv5_d16" : "--fpu=VFPv5_sp"));
    }
    if (is_listed("Cortex-M??", core) && core != "Cortex-M0+" && iar_state(options, "TrustZone") == "1" &&
        iar_state(options, "TrustZoneModes") == "0")
      entry.words.emplace_back("--cmse");
  }

  void add_source(pugi::xml_node source, const IarOptions& options) {
    const std::string path = expanded(text_at(source, "name"));
    const bool named_cxx = is_listed("*.cpp *.cc *.cxx *.c++", lowered(path));
    if ((!named_cxx && !lowered(path).ends_with(".c")) || is_listed(kIarFolders, path)) return;
    if (has_variable(path)) {
      out_.unread_parts.push_back(unread_part(
          file_.place(source), text("the source {} has a variable whose value is not known", path),
          "define it in the workspace's .custom_argvars file; for $_NAME_$, set NAME in the environment"));
      return;
    }
    const std::string folder = file_.folder();
    const std::string language = iar_state(options, "IccLang");  // 0 is C, 1 is C++, and 2 goes by the name.
    const bool cxx = language == "1" || (language != "0" && named_cxx);
    ProjectEntry entry{project_path(folder, path), folder, cxx ? Language::cxx : Language::c, {"iccarm"}};
    add_processor(options, entry);
    for (const IarSwitch& row : kIarSwitches) {
      if (iar_state(options, row.name) == row.value) entry.words.emplace_back(row.flag);
    }
    // wchar_t grew to 4 bytes in version 8.
    if (is_listed("[4-7].*", iar_state(options, "OGLastSavedByProductVersion")))
      entry.words.emplace_back("--wchar16");
    for (const std::string& macro : values(options, "CCDefines", entry)) entry.words.push_back("-D" + macro);
    for (const char* name : {"CCIncludePath2", "newCCIncludePaths"}) {
      for (const std::string& each : values(options, name, entry))
        entry.words.push_back("-I" + project_path(folder, each));
    }
    for (const std::string& header : values(options, "PreInclude", entry))
      entry.words.push_back("--preinclude=" + project_path("", header));
    if (iar_state(options, "IExtraOptionsCheck") == "1") {
      for (const std::string& line : values(options, "IExtraOptions", entry))
        std::ranges::move(split_command(line, Quoting::windows), std::back_inserter(entry.words));
    }
    out_.entries.push_back(std::move(entry));
  }

  const XmlFile& file_;
  pugi::xml_node configuration_;
  std::string name_;
  IarVariables variables_;
  IdeProject& out_;
};

}  // namespace

IdeProject read_iar_project(const std::string& path, ConfigurationChoice& choice) {
  const XmlFile file(path, "project");
  const IarVariables variables = workspace_variables(file);
  IdeProject project;
  for (const pugi::xml_node configuration : file.top().children("configuration")) {
    if (choice.takes(text_at(configuration, "name")))
      IarConfiguration(file, configuration, variables, project).read();
  }
  return project;
}

}  // namespace structlayout::project
