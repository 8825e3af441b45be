// A command's options, as rows. Parsing, --help, the man page and the completions all read the same rows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace structlayout {

struct Option {
  using Slot = std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<std::uint64_t>*>;

  std::string names;  // "-r,--record", or one word in capitals for the positional arguments.
  Slot slot;
  std::string help;
  std::string value_name;            // FILE and DIR are completed as paths.
  std::vector<std::string> choices;  // Empty for any value.
  bool commas = false;               // A list may also be given as "a,b".
  std::string prefix;                // Put before each value, where two options share a list.
  std::uint64_t least = 0;           // For a number.
  std::uint64_t most = UINT64_MAX;

  bool is_positional() const { return !names.starts_with('-'); }
  // "FILE", "text|json".
  std::string value_text() const;
  bool is_flag() const { return std::holds_alternative<bool*>(slot); }
};

using Options = std::vector<Option>;

// Fills the options' slots. Returns the help text if that was asked for. Throws an Error for bad usage.
std::optional<std::string> parse_options(const Options& options, std::vector<std::string> words,
                                         const std::string& command, const std::string& summary,
                                         const std::string& footer);

}  // namespace structlayout
