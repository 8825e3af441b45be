// Where a report goes, and how it may look there.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace structlayout {

struct Output {
  std::string text;
  bool color = false;
  std::size_t width = 80;
  std::function<void(std::string_view)> drain;  // Unset to keep all of the text.

  // Lets go of the text so far, once there is enough of it.
  void stream() {
    if (!drain || text.size() < (std::size_t{1} << 16)) return;
    drain(text);
    text.clear();
  }
};

}  // namespace structlayout
