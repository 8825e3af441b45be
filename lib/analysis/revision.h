// The headers as they were at a git revision. They are written to a temporary folder through an index of
// their own, so the work tree and its index are left alone.
#pragma once

#include "analysis/snapshot.h"

namespace structlayout {

// Paths in the result are those of the work tree. Throws an Error where git cannot give the revision.
Snapshot snapshot_at(const std::string& revision, Request request, const Analysis::Progress& progress);

}  // namespace structlayout
