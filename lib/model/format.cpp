#define FMT_HEADER_ONLY
#include "model/format.h"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <cctype>

namespace structlayout {

void vappend(std::string& out, fmt::string_view pattern, fmt::format_args args) {
  fmt::memory_buffer buffer;
  fmt::vformat_to(fmt::appender(buffer), pattern, args);
  out.append(buffer.data(), buffer.size());
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::string abridged(const std::vector<std::string>& parts, std::size_t most) {
  if (parts.size() <= most) return join(parts, ", ");
  const std::vector<std::string> first(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(most));
  return text("{} and {} more", join(first, ", "), parts.size() - most);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  const double share = whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  return part != 0 && share < 1 ? "<1%" : text("{:.0f}%", share);
}

std::string lowered(std::string_view word) {
  std::string out(word);
  std::ranges::transform(out, out.begin(), [](unsigned char c) { return std::tolower(c); });
  return out;
}

std::vector<std::string_view> split(std::string_view whole, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = whole.find(separator); at != std::string_view::npos; at = whole.find(separator)) {
    pieces.push_back(whole.substr(0, at));
    whole.remove_prefix(at + 1);
  }
  pieces.push_back(whole);
  return pieces;
}

std::string_view trimmed(std::string_view line) {
  constexpr std::string_view kBlank = " \t\r\n";
  const std::size_t first = line.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return line.substr(first, line.find_last_not_of(kBlank) - first + 1);
}

std::string valid_utf8(std::string_view bytes) {
  std::string out;
  while (!bytes.empty()) {
    rapidjson::MemoryStream in(bytes.data(), bytes.size());
    unsigned code_point = 0;
    const bool valid = rapidjson::UTF8<>::Decode(in, &code_point);
    out += valid ? bytes.substr(0, in.Tell()) : "\uFFFD";
    bytes.remove_prefix(valid ? in.Tell() : 1);
  }
  return out;
}

}  // namespace structlayout
