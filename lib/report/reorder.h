// The answer of `reorder`, and the formats that it can be written in.
#pragma once

#include "compare/change.h"
#include "heap/cost.h"
#include "reorder/suggestion.h"
#include "report/layouts.h"

namespace structlayout {

struct ReorderReport {
  struct LeftAlone {
    Suggestion record;
    std::string reason;
  };

  std::vector<Suggestion> records;  // The greatest saving first.
  std::vector<LeftAlone> left_alone;
  std::uint64_t min_saving = 1;
  std::vector<std::string> written;  // Files.
  Diagnostics diagnostics;
  DiagramOptions diagram;

  std::string allocator;  // Empty for each target's usual one.

  // What a record of this size takes on the heap.
  Cost heap_cost(const SizeChange& on, Bits size) const;
  bool shows(const Suggestion& record) const { return record.saving() >= min_saving; }
  // "2 of 9 records can be smaller."
  std::string summary() const;
};

// What is said of a record above its diagrams, a line for each: its sizes, the order, what stays and why.
std::vector<std::string> suggestion_lines(const Suggestion& record, const ReorderReport& report);
// "struct s is left alone, since ...".
std::string left_alone_text(const ReorderReport::LeftAlone& left);

std::vector<Panel> panels_of(const Suggestion& record);

void write_reorder_text(const ReorderReport& report, Output& out);
void write_reorder_html(const ReorderReport& report, Output& out);
void write_reorder_json(const ReorderReport& report, Output& out);

}  // namespace structlayout
