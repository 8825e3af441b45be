// What stands above a record: its names, its place, the target and the totals.
#pragma once

#include "report/layouts.h"
#include "report/text/pen.h"

namespace structlayout {

void write_heading(Pen& pen, const RecordView& record, const Target& target);

}  // namespace structlayout
