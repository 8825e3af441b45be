// Where a record's members stand in the text of its file, for an edit. Offsets count bytes of UTF-8.
#pragma once

#include <optional>
#include <vector>

#include "model/diagnostic.h"

namespace structlayout {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// Code with the comments above it and beside it.
struct Passage {
  Span whole;
  Span code;
};

// One declaration of data members, such as `char a, *b;`.
struct Statement {
  Passage text;  // Its code ends after the semicolon.
  std::size_t first_field = 0;
  std::vector<Passage> declarators;  // `a` and `*b`. The specifiers are what comes before the first.
  bool splits = true;                // Whether the specifiers may be repeated.
};

// Why an edit would be unsafe, and where.
struct Obstacle {
  std::string why;
  Place place;
};

struct RecordSource {
  std::vector<Statement> statements;
  std::optional<Obstacle> obstacle;
};

}  // namespace structlayout
