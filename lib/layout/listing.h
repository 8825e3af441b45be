// The records of a run, for each target and pack value.
#pragma once

#include <vector>

#include "layout/view.h"
#include "model/target.h"

namespace structlayout {

// One target under one build-wide pack value.
struct Variant {
  Target target;
  std::optional<Align> pack;
};

struct Listing {
  Variant variant;
  std::vector<RecordView> records;  // By input, then in source order.
};

}  // namespace structlayout
