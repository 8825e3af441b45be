#include <array>
#include <dtl/dtl.hpp>
#include <span>

#include "model/format.h"
#include "reorder/edit.h"

namespace structlayout {
namespace {

using Lines = std::vector<std::string_view>;
constexpr std::size_t kContext = 3;

// Each with its line break.
Lines lines_of(std::string_view whole) {
  Lines lines;
  while (!whole.empty()) {
    lines.push_back(whole.substr(0, std::min(whole.find('\n'), whole.size() - 1) + 1));
    whole.remove_prefix(lines.back().size());
  }
  return lines;
}

// As git writes a name: in quotes with escapes where need be, and ended by a tab if it has a space.
std::string header_name(const std::string& name) {
  std::string escaped;
  for (const char c : name) {
    escaped += static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\' ? text("\\{:03o}", int{c})
                                                                            : std::string(1, c);
  }
  if (escaped != name) return '"' + escaped + '"';
  return name.find(' ') == std::string::npos ? name : name + '\t';
}

}  // namespace

std::string unified_diff(const std::string& path, std::string_view before, std::string_view after) {
  dtl::Diff<std::string_view, Lines> diff(lines_of(before), lines_of(after));
  diff.compose();
  const auto script = diff.getSes().getSequence();
  const auto changed = [&](std::size_t at) { return script[at].second.type != dtl::SES_COMMON; };
  std::string out = text("--- {}\n+++ {}\n", header_name("a/" + path), header_name("b/" + path));
  std::array<std::size_t, 2> line{1, 1};  // Of script[done], in the old text and the new.
  for (std::size_t at = 0, done = 0; at < script.size(); ++at) {
    if (!changed(at)) continue;
    const std::size_t first = std::max(at, done + kContext) - kContext;
    for (std::size_t ahead = at; ahead < script.size() && ahead <= at + (2 * kContext); ++ahead)
      at = changed(ahead) ? ahead : at;
    for (std::size_t& number : line) number += first - done;
    done = std::min(at + kContext + 1, script.size());
    const std::array<std::size_t, 2> start = line;
    std::string body;
    for (const auto& [words, info] : std::span(script).subspan(first, done - first)) {
      line[0] += info.type != dtl::SES_ADD ? 1 : 0;
      line[1] += info.type != dtl::SES_DELETE ? 1 : 0;
      body += info.type == dtl::SES_COMMON ? ' ' : (info.type == dtl::SES_ADD ? '+' : '-');
      body.append(words).append(words.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    append(out, "@@ -{},{} +{},{} @@\n{}", start[0], line[0] - start[0], start[1], line[1] - start[1], body);
  }
  return out;
}

}  // namespace structlayout
