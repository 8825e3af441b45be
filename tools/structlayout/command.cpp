#include "command.h"

#include <array>

namespace structlayout {

std::span<const CommandRow> all_commands() {
  static constexpr auto kCommands = std::to_array<CommandRow>({
      {"show", "Show where every byte of each record is, and why", "structlayout foo.h --pack=2 --abi=msvc",
       true, make_show},
      {"matrix", "Give each record's size at every pack value, on every target",
       "structlayout matrix foo.h --target=win32,linux-x64", true, make_matrix},
      {"targets", "List the known targets, and what each is verified against", "structlayout targets", false,
       make_targets},
  });
  return kCommands;
}

}  // namespace structlayout
