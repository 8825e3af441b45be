#include "binary/import/system_headers.h"

#include <llvm/Support/Regex.h>

#include <algorithm>
#include <unordered_map>

#include "model/file_kind.h"
#include "support/names.h"
#include "support/strings.h"

namespace structlayout::binary {
namespace {

bool is_in_default_folder(const std::string& path) {
  // The pattern is slow, and most paths are settled by their start.
  if (!is_listed("<* /usr/* ?:*", path)) return false;
  static const llvm::Regex pattern(
      "^<(built-in|command.line)>$|^/usr/(include|[^/]+-[^/]+/include|share/mingw-w64/include|lib/(avr|[^/"
      "]+-[^/]+)/include)/|"
      "^/usr/lib(64)?/(gcc|gcc-cross|(llvm[^/]*/lib/)?clang)/|"
      "^[a-z]:/program files[^/]*/(windows kits|microsoft visual studio[^/]*)/");
  return pattern.match(path);
}

// The start of the path that may be a toolchain's include folder. Empty if there is none.
std::string toolchain_folder(const std::string& path) {
  static const llvm::Regex pattern(
      "^.*(/usr/include|/include/c\\+\\+|/lib/(gcc|clang)/.*/include[^/]*|-(elf|eabi|mingw32)/include|"
      "/avr/include|\\.sdk|/windows kits|/vc/tools/msvc|/vctools)/");
  llvm::SmallVector<llvm::StringRef> found;
  return pattern.match(path, &found) ? found.front().str() : "";
}

// Only the implementation may declare these names, or have these headers.
bool is_of_standard_library(const Node& node, std::string_view path) {
  return node.name.starts_with("__") || node.name.starts_with("std::") ||
         is_listed(
             "stdio.h stdlib.h stddef.h stdint.h stdarg.h time.h wchar.h locale.h setjmp.h signal.h winnt.h",
             last_name(path));
}

}  // namespace

SystemHeaders::SystemHeaders(const Graph& graph) {
  std::unordered_map<std::uint32_t, bool> judged;  // By file: whether it has shown the standard library.
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.file == 0 || !node.is_tagged()) continue;
    const auto [known, added] = judged.try_emplace(node.file, false);
    if (known->second || !is_of_standard_library(node, added ? graph.file(node).name : "")) continue;
    known->second = true;
    library_folders_.insert(toolchain_folder(lowered(graph.file(node).name)));
  }
  library_folders_.erase("");
}

bool SystemHeaders::contains(std::string_view path) const {
  const std::string plain = lowered(path);
  const auto holds_it = [&](const std::string& folder) {
    return plain.starts_with(folder) && toolchain_folder(plain) == folder;
  };
  return !kind_of_file(path).is_source() &&
         (is_in_default_folder(plain) || std::ranges::any_of(library_folders_, holds_it));
}

}  // namespace structlayout::binary
