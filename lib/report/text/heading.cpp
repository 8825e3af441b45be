#include "report/text/heading.h"

#include "model/format.h"

namespace structlayout {

void write_heading(Pen& pen, const RecordView& record, const Target& target) {
  const std::string packing = record.packing();
  pen.wrapped(record.title, 2, kBold);
  for (const std::string& part :
       {to_string(record.place), target_title(target) + (packing.empty() ? "" : ", " + packing)}) {
    if (pen.column() + 3 + columns(part) > pen.width()) pen.end();
    pen.fill(pen.column() == 0 ? 2 : 3, ' ').wrapped(part, 2);
  }
  pen.end();
  if (!record.via.empty()) pen.line("as included through " + record.via, kYellow);
  std::vector<std::string> others = record.aliases;
  std::erase(others, record.name);
  if (!others.empty()) pen.line("also named " + abridged(others, 6));
  for (const auto& [alias, align] : record.realigned_aliases)
    pen.line(text("{} has an alignment of its own: {}", alias, align.bytes()));
  pen.line(totals_text(record));
  pen.end();
}

}  // namespace structlayout
