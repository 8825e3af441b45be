// Turns a new order into new text. Declarations change places with their comments; the space between them,
// and every other byte, stays where it is.
#pragma once

#include "model/source.h"

namespace structlayout {

struct Edit {
  Span span;
  std::string text;
};

// `order` holds field indices. None where it parts declarators whose specifiers cannot be repeated.
std::optional<Edit> reordering_edit(std::string_view file, const RecordSource& source,
                                    const std::vector<std::size_t>& order);

// The edits must not overlap.
std::string edited(std::string_view file, std::vector<Edit> edits);

// As `git apply` and `patch -p1` take it.
std::string unified_diff(const std::string& path, std::string_view before, std::string_view after);

}  // namespace structlayout
