// Keil's .uvprojx. A target, a group and a file may each have compiler options. An inner level overrides
// the switches of an outer one, and adds to its lists.
#include <algorithm>
#include <array>
#include <map>

#include "project/ide/formats.h"
#include "project/ide/xml_file.h"
#include "project/root.h"
#include "support/format.h"
#include "support/fs.h"
#include "support/names.h"
#include "support/os/host.h"
#include "support/strings.h"

namespace structlayout::project {
namespace {

struct KeilSwitch {
  const char* name;
  std::string_view value;
  std::string_view for_armcc;
  std::string_view for_armclang;
};

constexpr auto kKeilSwitches = std::to_array<KeilSwitch>({
    {"EnumInt", "1", "--enum_is_int", ""},
    {"PlainCh", "1", "--signed_chars", "-fsigned-char"},
    {"uGnu", "1", "--gnu", ""},
    {"uThumb", "1", "--thumb", "-mthumb"},
    {"vShortEn", "1", "", "-fshort-enums"},
    {"vShortWch", "1", "", "-fshort-wchar"},
    {"v6Rtti", "0", "", "-fno-rtti"},
});

// By the values of v6Lang and v6LangP, from 1.
constexpr std::string_view kKeilCStandards = "c90 gnu90 c99 gnu99 c11 gnu11";
constexpr std::string_view kKeilCxxStandards =
    "c++98 gnu++98 c++11 gnu++11 c++03 c++14 gnu++14 c++17 gnu++17";

struct KeilCore {
  std::string_view names;
  std::string_view flag;  // Empty where it is -mcpu with the name.
  std::string_view single_fpu;
  std::string_view double_fpu;
};

constexpr auto kKeilCores = std::to_array<KeilCore>({
    {"cortex-m0+", "-mcpu=cortex-m0plus"},
    {"cortex-m4", "", "fpv4-sp-d16", "fpv4-sp-d16"},
    {"armv8mbl", "-march=armv8-m.base"},
    {"armv8mml star*", "-march=armv8-m.main", "fpv5-sp-d16", "fpv5-d16"},
    {"armv81mml", "-march=armv8.1-m.main", "fpv5-sp-d16", "fpv5-d16"},
    {"cortex-m7 cortex-m[358]?*", "", "fpv5-sp-d16", "fpv5-d16"},
    {"cortex-[ar]*", "", "vfpv3-d16", "vfpv3-d16"},
    {"*"},
});

// Commas or spaces separate them, except within quotes or parentheses.
Words keil_macros(std::string_view list) {
  Words macros(1);
  char quote = 0;
  int depth = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const char letter = list[at];
    if (list.substr(at).starts_with("\\\"")) {
      macros.back() += list[++at];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else if (quote == 0 && depth == 0 && (letter == ',' || trimmed(list.substr(at, 1)).empty())) {
      macros.emplace_back();
    } else {
      if (quote == 0) depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
      macros.back() += letter;
    }
  }
  std::erase(macros, "");
  return macros;
}

class KeilTarget {
 public:
  KeilTarget(const XmlFile& file, pugi::xml_node target, IdeProject& out)
      : file_(file),
        target_(target),
        out_(out),
        name_(text_at(target, "TargetName")),
        common_(target.first_element_by_path("TargetOption/TargetCommonOption")),
        misc_(target.first_element_by_path("TargetOption/TargetArmAds/ArmAdsMisc")),
        armclang_(text_at(target, "uAC6") == "1") {}

  void read() {
    const pugi::xml_node options = target_.first_element_by_path("TargetOption/TargetArmAds/Cads");
    if (const std::string toolset = text_at(target_, "ToolsetName");
        !options || (!toolset.empty() && toolset != "ARM-ADS")) {
      out_.unread_parts.push_back(
          unread_part(file_.place(target_),
                      text("the target {} is not built by armcc or armclang, and is not read", name_),
                      "choose another with --config, or pass its flags in place of -p"));
      return;
    }
    add_processor();
    add_packs();
    for (const pugi::xml_node group : target_.child("Groups").children("Group")) {
      if (text_at(group, "GroupOption/CommonProperty/IncludeInBuild") == "0") continue;
      for (const pugi::xml_node source : group.child("Files").children("File")) {
        if (text_at(source, "FileOption/CommonProperty/IncludeInBuild") == "0") continue;
        add_source(source, {options, group.first_element_by_path("GroupOption/GroupArmAds/Cads"),
                            source.first_element_by_path("FileOption/FileArmAds/Cads")});
      }
    }
  }

 private:
  using Levels = std::array<pugi::xml_node, 3>;  // The target's options, the group's and the file's.

  // At an inner level, the value `inherit` stands for that of the level above.
  static std::string setting(const Levels& levels, const char* name, std::string_view inherit) {
    for (const pugi::xml_node level : {levels[2], levels[1]}) {
      if (std::string value = text_at(level, name); !value.empty() && value != inherit) return value;
    }
    return text_at(levels[0], name);
  }

  // <Cpu> describes the device, as in `IROM(0,0x8000) CPUTYPE("Cortex-M4") FPU2`.
  std::string core_name() const {
    const std::string device = text_at(common_, "Cpu");
    std::string core = text_at(misc_, "AdsCpuType");
    if (const std::size_t at = device.find("CPUTYPE("); core.empty() && at != std::string::npos) {
      const std::size_t start = device.find('(', at) + 1;
      core = device.substr(start, device.find(')', at) - start);
    }
    std::erase(core, '"');
    return lowered(core);
  }

  void add_processor() {
    Words& words = shared_.words;
    words = armclang_ ? Words{"armclang", "--target=arm-arm-none-eabi"} : Words{"armcc"};
    const std::string core = core_name();
    const KeilCore& row =
        *std::ranges::find_if(kKeilCores, [&](const KeilCore& each) { return is_listed(each.names, core); });
    if (!core.empty()) words.push_back(row.flag.empty() ? "-mcpu=" + core : std::string(row.flag));
    const std::string unit = text_at(misc_, "RvdsVP");  // 2 is single precision, and 3 double.
    const std::string_view fpu = unit == "2" ? row.single_fpu : (unit == "3" ? row.double_fpu : "");
    words.emplace_back(fpu.empty() ? "-mfloat-abi=soft" : "-mfloat-abi=hard");
    if (!fpu.empty()) words.push_back(text("-mfpu={}", fpu));
    if (text_at(misc_, "BigEnd") == "1" || is_listed("*EBIG*", text_at(common_, "Cpu")))
      words.emplace_back("-mbig-endian");
    if (armclang_ && text_at(misc_, "nSecure") == "1") words.emplace_back("-mcmse");
    if (text_at(misc_, "useUlib") == "1") words.emplace_back("-D__MICROLIB");
    words.emplace_back("-D__UVISION_VERSION=541");
    // The compiler that last built it, as in "5060960::V5.06 update 7 (build 960)::ARMCC".
    const std::string used = text_at(target_, "pCCUsed");
    if (is_listed(armclang_ ? "6[0-9][0-9][0-9][0-9][0-9][0-9]::*" : "5[0-9][0-9][0-9][0-9][0-9][0-9]::*",
                  used))
      words.push_back("-D__ARMCC_VERSION=" + used.substr(0, used.find(':')));
  }

  // Packs are installed apart from the project. Only what Keil copied into the folder RTE is at hand.
  void add_packs() {
    std::vector<std::string> unread;
    pugi::xml_node first;
    bool any = false;
    for (const pugi::xml_node component :
         file_.top().child("RTE").child("components").children("component")) {
      if (!component.child("targetInfos").find_child_by_attribute("targetInfo", "name", name_.c_str()))
        continue;
      any = true;
      const std::string kind = component.attribute("Cclass").value();
      const std::string name = text("{}:{}", kind, component.attribute("Cgroup").value());
      add_pack_folder(kind);
      add_pack_folder(text("{}/{}", kind, text_at(common_, "Device")));
      if (name == "CMSIS:CORE") continue;  // It has no sources.
      if (unread.empty()) first = component;
      unread.push_back(name);
    }
    if (!any) return;
    shared_.words.emplace_back("-D_RTE_");
    std::string own = '_' + name_;
    std::ranges::replace(own, ' ', '_');
    add_pack_folder(own);
    if (const std::string header = in_pack_folder(own + "/Pre_Include_Global.h"); !header.empty())
      shared_.words.push_back("--preinclude=" + header);
    if (unread.empty()) return;
    out_.unread_parts.push_back(
        unread_part(file_.place(first),
                    text("the sources that come from software packs are not read: {}", abridged(unread)),
                    "if your sources include a pack's headers, name its folder with -I"));
  }

  std::string in_pack_folder(const std::string& name) const {
    const std::string path = in_real_case(project_path(file_.folder(), "RTE/" + name));
    std::error_code ignored;
    return fs::exists(path, ignored) ? path : std::string();
  }

  void add_pack_folder(const std::string& name) {
    const std::string folder = in_pack_folder(name);
    if (!folder.empty() && std::ranges::count(pack_folders_, folder) == 0) pack_folders_.push_back(folder);
  }

  // The device's pack defines a macro such as STM32F407xx. Most projects define it again.
  void doubt_device_macro(ProjectEntry& entry) const {
    constexpr std::size_t kFamilyLetters = 5;
    const std::string device = text_at(common_, "Device");
    const std::string family = device.substr(0, kFamilyLetters);
    if (text_at(common_, "PackID").empty() || family.size() < kFamilyLetters ||
        is_listed("*[!A-Za-z0-9_]*", family) ||
        std::ranges::any_of(entry.words, [&](const std::string& word) {
          return lowered(word).starts_with(lowered("-D" + family));
        }))
      return;
    entry.doubts.push_back({Doubt::About::missing_macros, text("{0}* __{0}*", family), "unknown-macro",
                            text("the pack of the device {} may define such a macro", device),
                            "define the device's macro with -D, as its pack does"});
  }

  // Replaces each %NAME% from the environment. None if the path has a part that we do not know.
  std::optional<std::string> expanded(std::string_view path) const {
    const std::vector<std::string_view> parts = split(path, '%');
    if (parts.size() % 2 == 0 || path.find('$') != std::string_view::npos) return std::nullopt;
    std::string whole;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::string part(parts[i]);
      const std::string value = i % 2 == 0 ? part : environment_variable(part.c_str());
      if (i % 2 != 0 && value.empty()) return std::nullopt;
      whole += value;
    }
    return project_path(file_.folder(), whole);
  }

  void add_folders(pugi::xml_node list, ProjectEntry& entry) const {
    const std::string folders = text_at(list);
    for (const std::string_view folder : split(folders, ';')) {
      if (trimmed(folder).empty()) continue;
      if (const std::optional<std::string> path = expanded(folder)) {
        entry.words.push_back("-I" + *path);
        continue;
      }
      entry.gaps.push_back(unknown_setting(
          file_.place(list), text("the include folder {} has a variable whose value is not known", folder),
          "set that variable in the environment, or name the folder with -I"));
    }
  }

  // Keil's manual does not say which level's folders are searched first. That matters only if two levels
  // offer headers of one name.
  void doubt_order_of_folders(const Levels& levels, ProjectEntry& entry) const {
    const auto list_of = [](pugi::xml_node level) {
      return level.child("VariousControls").child("IncludePath");
    };
    if (text_at(list_of(levels[1])).empty() && text_at(list_of(levels[2])).empty()) return;
    std::map<std::string, std::string> found;  // The folder in which the levels so far find each name.
    for (const pugi::xml_node level : levels) {
      std::map<std::string, std::string> own;
      const std::string folders = text_at(list_of(level));
      for (const std::string_view folder : split(folders, ';')) {
        const std::string path = trimmed(folder).empty() ? "" : in_real_case(expanded(folder).value_or(""));
        std::error_code ignored;
        for (const auto& file : fs::directory_iterator(path, ignored))
          own.try_emplace(lowered(file.path().filename().string()), path);
      }
      for (const auto& [name, folder] : own) {
        if (!is_listed("*.h *.hpp", name) || found.try_emplace(name, folder).first->second == folder)
          continue;
        entry.gaps.push_back(
            unknown_setting(file_.place(list_of(level)),
                            text("these include folders and those of an outer level each have a {}, and the "
                                 "file in the inner folder is used",
                                 name),
                            "check in Keil's compiler control string that the inner folder comes first"));
        return;
      }
    }
  }

  void add_standard(const Levels& levels, ProjectEntry& entry) const {
    const bool cxx = entry.language == Language::cxx;
    if (!armclang_) {
      if (!cxx && setting(levels, "uC99", "2") == "1") entry.words.emplace_back("--c99");
      return;
    }
    const std::string chosen = setting(levels, cxx ? "v6LangP" : "v6Lang", "0");
    std::size_t number = 0;
    for (const std::string_view standard : split(cxx ? kKeilCxxStandards : kKeilCStandards, ' ')) {
      if (chosen == std::to_string(++number)) entry.words.push_back(text("-std={}", standard));
    }
  }

  void add_source(pugi::xml_node source, const Levels& levels) {
    const std::string type = text_at(source, "FileType");  // 1 is C, and 8 C++.
    if (type != "1" && type != "8") return;
    const std::optional<std::string> path = expanded(text_at(source, "FilePath"));
    if (!path) {
      out_.unread_parts.push_back(unread_part(
          file_.place(source),
          text("the source {} has a variable whose value is not known", text_at(source, "FilePath")),
          "set that variable in the environment"));
      return;
    }
    ProjectEntry entry = shared_;
    entry.source = *path;
    entry.folder = file_.folder();
    entry.language = type == "8" ? Language::cxx : Language::c;
    for (const KeilSwitch& row : kKeilSwitches) {
      const std::string_view flag = armclang_ ? row.for_armclang : row.for_armcc;
      if (!flag.empty() && setting(levels, row.name, "2") == row.value) entry.words.emplace_back(flag);
    }
    add_standard(levels, entry);
    for (const pugi::xml_node level : {levels[2], levels[1], levels[0]})
      add_folders(level.child("VariousControls").child("IncludePath"), entry);
    for (const std::string& folder : pack_folders_) entry.words.push_back("-I" + folder);
    for (const pugi::xml_node level : levels) {
      const pugi::xml_node controls = level.child("VariousControls");
      for (const std::string& macro : keil_macros(text_at(controls, "Define")))
        entry.words.push_back("-D" + macro);
      for (const std::string& name : keil_macros(text_at(controls, "Undefine")))
        entry.words.push_back("-U" + name);
      std::ranges::move(split_command(text_at(controls, "MiscControls"), Quoting::windows),
                        std::back_inserter(entry.words));
    }
    doubt_device_macro(entry);
    doubt_order_of_folders(levels, entry);
    out_.entries.push_back(std::move(entry));
  }

  const XmlFile& file_;
  pugi::xml_node target_;
  IdeProject& out_;
  std::string name_;
  pugi::xml_node common_;
  pugi::xml_node misc_;
  bool armclang_;
  ProjectEntry shared_;  // What all of its entries start from.
  Words pack_folders_;
};

}  // namespace

IdeProject read_keil_project(const std::string& path, ConfigurationChoice& choice) {
  const XmlFile file(path, "Project");
  IdeProject project;
  for (const pugi::xml_node target : file.top().child("Targets").children("Target")) {
    if (choice.takes(text_at(target, "TargetName"))) KeilTarget(file, target, project).read();
  }
  return project;
}

}  // namespace structlayout::project
