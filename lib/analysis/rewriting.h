// Applies the best orders to the text of the headers, in memory, and confirms the result by parsing it.
#pragma once

#include "analysis/reordering.h"

namespace structlayout {

struct RewrittenFile {
  std::string path;
  std::string before;  // Bytes, in the file's own encoding.
  std::string after;
};

struct Rewrite {
  std::vector<RewrittenFile> files;
  Diagnostics diagnostics;  // With an error among them, there are no files.
};

// `found` must come from `analysis`, with Extras::source. Each suggestion is brought up to date: a record is
// edited only after those that it holds, and so may gain more. One that cannot be edited says why.
Rewrite rewrite(Analysis& analysis, const ReorderOptions& options, Candidates& found);

}  // namespace structlayout
