// Diagnostics, as compilers write them.
#pragma once

#include "model/diagnostic.h"
#include "report/output.h"

namespace structlayout {

void write_messages_text(const Diagnostics& diagnostics, Output& out);

}  // namespace structlayout
