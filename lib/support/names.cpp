#include "support/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

#include <algorithm>
#include <set>

#include "support/strings.h"

namespace structlayout::inline support {
namespace {

bool is_wildcard(char c) { return c == '*' || c == '?' || c == '[' || c == '\\'; }

}  // namespace

// To compile a pattern takes long, and its plain start and end settle nearly all names.
bool glob_matches(std::string_view pattern, std::string_view name) {
  const auto agree = [](char wanted, char found) { return wanted == found && !is_wildcard(wanted); };
  const std::string_view start(pattern.begin(), std::ranges::mismatch(pattern, name, agree).in1);
  if (start.size() == pattern.size()) return start.size() == name.size();
  if (!is_wildcard(pattern[start.size()])) return false;
  if (pattern == name) return true;
  const auto last =
      std::find_if(pattern.rbegin(), pattern.rend(), [](char c) { return is_wildcard(c) || c == ']'; });
  const std::string_view end(last.base(), pattern.end());
  if (!name.substr(start.size()).ends_with(end)) return false;
  if (pattern[start.size()] == '*' && start.size() + 1 + end.size() == pattern.size()) return true;
  llvm::Expected<llvm::GlobPattern> glob = llvm::GlobPattern::create(pattern);
  if (glob) return glob->match(name);
  llvm::consumeError(glob.takeError());  // A pattern such as "a[" matches only itself.
  return false;
}

bool is_listed(std::string_view patterns, std::string_view word) {
  while (!patterns.empty()) {
    const std::string_view pattern = patterns.substr(0, patterns.find(' '));
    if (glob_matches(pattern, word)) return true;
    patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
  }
  return false;
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char last = '_';
  for (const char c : name.substr(name.rfind(':') + 1)) {
    if (llvm::isAlpha(c)) {
      if (!llvm::isAlpha(last) || (llvm::isLower(last) && llvm::isUpper(c))) words.emplace_back();
      words.back() += llvm::toLower(c);
    }
    last = c;
  }
  return words;
}

bool any_glob_matches(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& p) { return glob_matches(p, name); });
}

std::vector<std::string> near_names(const std::string& typed, const std::vector<std::string>& known) {
  const std::string wanted = lowered(typed);
  const std::size_t slack = std::max<std::size_t>(2, wanted.size() / 3);
  std::set<std::pair<std::size_t, std::string>> ranked;
  for (const std::string& name : known) {
    const std::string candidate = lowered(name);
    const std::size_t distance = llvm::StringRef(wanted).edit_distance(candidate);
    if (distance <= slack || candidate.find(wanted) != std::string::npos) ranked.emplace(distance, name);
  }
  std::vector<std::string> nearest;
  for (const auto& [distance, name] : ranked) {
    if (nearest.size() < 3) nearest.push_back(name);
  }
  return nearest;
}

bool matches_loosely(const std::string& pattern, const std::string& name) {
  std::string bare;
  std::vector<std::pair<std::size_t, std::size_t>> starts{{0, 0}};  // Of each scope, in `name` and in `bare`.
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    depth += static_cast<int>(name[at] == '<');
    if (depth == 0) bare += name[at];
    if (depth == 0 && bare.ends_with("::")) starts.emplace_back(at + 1, bare.size());
    depth -= static_cast<int>(name[at] == '>');
  }
  llvm::StringRef wanted = pattern;
  for (const char* keyword : {"struct ", "class ", "union "}) wanted.consume_front(keyword);
  return std::ranges::any_of(starts, [&](const auto& start) {
    return any_name_matches({wanted.str()}, name.substr(start.first)) ||
           glob_matches(wanted.str(), bare.substr(start.second));
  });
}

bool any_name_matches(const std::vector<std::string>& patterns, const std::string& name) {
  const auto unspaced = [](std::string word) {
    std::erase(word, ' ');
    return word;
  };
  return any_glob_matches(patterns, name) || (name.find('<') != std::string::npos &&
                                              std::ranges::any_of(patterns, [&](const std::string& pattern) {
                                                return unspaced(pattern) == unspaced(name);
                                              }));
}

}  // namespace structlayout::inline support
