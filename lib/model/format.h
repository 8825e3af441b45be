// fmt's formatting, instantiated in one object file. That keeps builds quick, and the binary needs no
// libfmt at run time.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace structlayout {

void vappend(std::string& out, fmt::string_view pattern, fmt::format_args args);

template <typename... Args>
void append(std::string& out, fmt::format_string<const Args&...> pattern, const Args&... args) {
  vappend(out, pattern, fmt::make_format_args(args...));
}

template <typename... Args>
std::string text(fmt::format_string<const Args&...> pattern, const Args&... args) {
  std::string out;
  vappend(out, pattern, fmt::make_format_args(args...));
  return out;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);

// "a, b, c and 4 more" for a list longer than `most`.
std::string abridged(const std::vector<std::string>& parts, std::size_t most);

// "1 byte", "2 bytes".
std::string counted(std::uint64_t count, std::string_view noun);

// "20%", and "<1%" for what would round to nothing.
std::string percent(std::uint64_t part, std::uint64_t whole);

std::string lowered(std::string_view word);

// The pieces between separators. An empty text has one empty piece.
std::vector<std::string_view> split(std::string_view whole, char separator);

std::string_view trimmed(std::string_view line);

// With each byte that is not part of a UTF-8 sequence replaced by U+FFFD.
std::string valid_utf8(std::string_view bytes);

}  // namespace structlayout
