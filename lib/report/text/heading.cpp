#include "report/text/heading.h"

#include "model/format.h"

namespace structlayout {

void write_heading(Pen& pen, const RecordView& record, const Target& target) {
  pen.wrapped(record.title, 2, kBold);
  for (const std::string& part : {to_string(record.place), setting_text(record, target)}) {
    if (pen.column() + 3 + columns(part) > pen.width()) pen.end();
    pen.fill(pen.column() == 0 ? 2 : 3, ' ').wrapped(part, 2);
  }
  pen.end();
  if (!record.via.empty()) pen.line("as included through " + record.via, kYellow);
  for (const std::string& line : alias_lines(record)) pen.line(line);
  pen.line(totals_text(record));
  pen.end();
}

}  // namespace structlayout
