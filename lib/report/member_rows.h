// The table of a record's members and holes, and the sum that gives its size.
#pragma once

#include "report/text/pen.h"

namespace structlayout {

// `cache_line` is 0 to mark none.
void write_member_table(Pen& pen, const RecordView& record, unsigned open_depth, unsigned cache_line);

// "sizeof(struct ms3) = (1+1) + 2 + 4 + (1+1) = 10".
std::string size_sum(const RecordView& record);

}  // namespace structlayout
