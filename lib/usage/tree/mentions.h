// Finds the code that can name a record and that no parse has read.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "usage/program/program.h"
#include "usage/tree/source_tree.h"

namespace structlayout::usage {

struct Sought {
  EntityId record = 0;
  std::string file;  // Its SourceFile::identity.
  std::set<Carrier> carriers;
};

// For each record, the first such place.
std::vector<std::optional<Obstacle>> find_unread_mentions(const std::vector<Sought>& records,
                                                          const Program& program, SourceTree& tree);

}  // namespace structlayout::usage
