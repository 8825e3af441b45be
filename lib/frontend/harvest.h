// Takes what the request asks for out of a finished parse.
#pragma once

#include "frontend/complaints.h"
#include "frontend/late_parse.h"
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
  clang::Parser& parser;
};

// May throw an Error.
void harvest(const FinishedParse& parse, Parsed& out);

}  // namespace structlayout
