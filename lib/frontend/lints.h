// Warnings for what compiles, yet does not do what its author meant.
#pragma once

#include "frontend/complaints.h"
#include "frontend/declarations.h"
#include "frontend/importer.h"

namespace structlayout {

void warn_of_lost_packing(const Declarations& declarations, Compiler compiler, Locations& locations,
                          Diagnostics& out);

// Hands the static assertions to the engine, and settles the errors that Clang gave for its own numbers.
void import_assertions(const Declarations& declarations, const Complaints& complaints, Importer& importer,
                       Locations& locations, Unit& unit, Diagnostics& out);

}  // namespace structlayout
