#include "project/ide/configuration_choice.h"

#include <algorithm>
#include <utility>

#include "project/ide/formats.h"
#include "support/format.h"
#include "support/strings.h"

namespace structlayout::project {
namespace {

std::string choose_among(const std::vector<std::string>& offered) {
  constexpr std::size_t kMostShown = 12;
  return text("choose from {}", abridged(offered, kMostShown));
}

}  // namespace

std::string configuration_key(const std::string& configuration) {
  std::string key = lowered(trimmed(configuration));
  if (key.ends_with("|x86")) key.replace(key.rfind('|'), std::string::npos, "|win32");
  return key;
}

bool ConfigurationChoice::takes(const std::string& configuration) {
  offered_by_project_.push_back(configuration);
  if (std::ranges::count(offered_, configuration) == 0) offered_.push_back(configuration);
  const std::string key = configuration_key(configuration);
  bool wanted = names_.empty();
  for (const std::string& name : names_) {
    if (configuration_key(name) != key && configuration_key(name) != key.substr(0, key.find('|'))) continue;
    used_.insert(name);
    wanted = true;
  }
  taken_ |= wanted;
  return wanted;
}

void ConfigurationChoice::finish_project(const std::string& path) {
  const std::vector<std::string> offered = std::exchange(offered_by_project_, {});
  if (std::exchange(taken_, false)) return;
  if (offered.empty())
    throw Error(kProjectCode, {path}, "this project has no configuration", "open it in its IDE, and save it");
  throw Error(kProjectCode, {path}, text("this project has no configuration named {}", join(names_, " or ")),
              choose_among(offered));
}

void ConfigurationChoice::refuse_unused_names() const {
  for (const std::string& name : names_) {
    if (used_.contains(name)) continue;
    if (offered_.empty()) {
      throw usage_error(
          "--config chooses among the configurations of an IDE's project, but no such project is named",
          "name a .sln, .vcxproj, .uvprojx or .ewp with -p, or drop --config");
    }
    throw usage_error(text("no project has a configuration named {}", name), choose_among(offered_));
  }
}

}  // namespace structlayout::project
