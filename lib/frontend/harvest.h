// Takes what the request asks for out of a finished parse.
#pragma once

#include "frontend/complaints.h"
#include "frontend/macros.h"
#include "frontend/parse.h"
#include "frontend/pragmas.h"

namespace structlayout {

struct FinishedParse {
  const ParseRequest& request;
  const SystemHeaders& system;
  clang::CompilerInstance& compiler;
  const Pragmas& pragmas;
  const Complaints& complaints;
  Locations& locations;
  std::vector<IntegerMacro> macros;
};

// May throw an Error.
void harvest(const FinishedParse& parse, Parsed& out);

}  // namespace structlayout
