#include "model/filler_words.h"

#include <algorithm>
#include <array>

namespace structlayout::inline model {
namespace {

constexpr auto kReservedWords = std::to_array<std::string_view>(
    {"reserved", "reserve", "rsvd", "rsv", "resv", "resvd", "unused", "spare", "mbz", "rfu"});
constexpr auto kPaddingWords = std::to_array<std::string_view>({"pad", "padding", "filler", "dummy"});
constexpr auto kCacheLineWords = std::to_array<std::string_view>(
    {"pads", "spacer", "gap", "sep", "separator", "cl", "cacheline", "cachepad", "sharing"});

}  // namespace

Filler filler_word(std::string_view word) {
  if (std::ranges::count(kReservedWords, word) != 0) return Filler::reserved;
  if (std::ranges::count(kPaddingWords, word) != 0) return Filler::padding;
  return std::ranges::count(kCacheLineWords, word) != 0 ? Filler::cache_line : Filler::none;
}

}  // namespace structlayout::inline model
