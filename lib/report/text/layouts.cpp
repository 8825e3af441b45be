// `show` as text: each record in full, or a line for each.
#include "report/layouts.h"

#include <algorithm>
#include <set>
#include <span>
#include "report/member_rows.h"
#include "report/sized_names.h"
#include "report/text/diagrams.h"
#include "report/text/heading.h"
#include "support/format.h"

namespace structlayout::report {
namespace {

void write_member_table(TextWriter& writer, std::vector<MemberRow> rows) {
  Table table("rrll", {"offset", "size", "alignment", "member"});
  for (MemberRow& row : rows) {
    if (row.kind == MemberRow::Kind::cache_line) {
      table.add_rule("------  " + row.words);
    } else {
      table.add({std::move(row.offset), std::move(row.size), std::move(row.alignment), std::move(row.words)},
                row.kind == MemberRow::Kind::hole ? kRed : Ink{}, row.indent);
    }
  }
  table.write(writer);
}

void write_in_full(TextWriter& writer, const LaidRecord& record, const Listing& listing,
                   const LayoutsReport& report) {
  write_heading(writer, record, listing.variant.target);
  draw_diagram(writer, record, report.diagram);
  write_member_table(writer, member_rows(record, report.diagram.expand ? depth_to_open(record) : 0,
                                         report.cache_line_of(listing), report.diagram.radix));
  writer.end();
  writer.line(size_sum(record));
  const Ink ink =
      record.clang_disagrees() || (record.recorded && !record.recorded->reproduced) ? kYellow : kGreen;
  for (const std::string& line : verdict_lines(record, listing.variant.target.compiler))
    writer.line(line, ink);
  for (const std::string& line : confirmation_lines(record))
    writer.line(line, record.compiler_disagrees() ? kRed : kGreen);
}

// Empty where no record can be made smaller.
std::string reorder_hint(const std::vector<Listing>& listings) {
  const LaidRecord* best = nullptr;
  std::set<RecordKey> gainers;
  for (const Listing& listing : listings) {
    for (const LaidRecord& record : listing.records) {
      if (record.reorder_saving == 0) continue;
      gainers.insert(record.key);
      if (best == nullptr || record.reorder_saving > best->reorder_saving) best = &record;
    }
  }
  if (best == nullptr) return {};
  const std::string saving = counted(best->reorder_saving, "byte");
  return gainers.size() == 1
             ? text("Hint: `structlayout reorder` can save {} in {}.", saving, shortened(best->name, 24))
             : text("Hint: `structlayout reorder` can shrink {} records, by up to {}.", gainers.size(),
                    saving);
}

// In a few words, each warning that the record's full report would give.
std::string cautions_for(const LaidRecord& record) {
  std::string words;
  if (record.clang_disagrees()) append(words, "  (Clang: {})", to_string(record.clang->kind));
  if (record.compiler_disagrees()) words += "  (compiler: mismatch)";
  if (!record.stand_ins.empty()) words += "  (stand-in headers)";
  if (record.recorded && !record.recorded->reproduced && !record.padding.zero())
    words += "  (padding unexplained)";
  return words;
}

void write_summary(TextWriter& writer, const Listing& listing, const LayoutsReport& report) {
  const Variant& variant = listing.variant;
  writer.line(target_title(variant.target) + (variant.pack ? text(", ZP {}", variant.pack->bytes()) : ""),
              kBold);
  Table table("rrrrl", {"size", "align", "padding", report.savings ? "saving" : "nested", "record"});
  const auto amount = [](Bits bits) {
    return bits.whole_bytes() ? std::to_string(bits.bytes())
                              : text("{}", static_cast<double>(bits.count) / 8);
  };
  const std::size_t rows =
      std::min(listing.records.size(), report.summary_rows.value_or(listing.records.size()));
  for (const LaidRecord& record : std::span(listing.records).first(rows)) {
    const std::string cautions = cautions_for(record);
    table.add({std::to_string(record.size.bytes()), record.align_text(), amount(record.padding),
               report.savings ? std::to_string(record.reorder_saving) : amount(record.nested_padding),
               text("{}  {}{}", record.title(), to_string(record.place), cautions)},
              cautions.empty() ? Ink{} : kYellow);
  }
  table.write(writer, Table::Overflow::run_on);
  if (rows != listing.records.size())
    writer.line(text("And {} more.", listing.records.size() - rows), kFaint);

  Bits padding;
  std::size_t padded = 0;
  std::size_t confirmed = 0;
  for (const LaidRecord& record : listing.records) {
    confirmed += record.compiler && record.compiler->kind == Confirmation::Kind::agrees ? 1 : 0;
    padding.count += record.padding.count;
    padded += record.padding.zero() ? 0 : 1;
  }
  writer.line(text("{}, {} with padding: {} in all.", counted(listing.records.size(), "record"), padded,
                   size_text(padding)));
  if (const auto& asked = listing.records.front().compiler)
    writer.line(text("Confirmed by {}: {} of {}.", asked->program, confirmed, listing.records.size()));
}

void write_how_to_see_more(TextWriter& writer, const std::vector<Listing>& listings) {
  std::string example;
  for (const Listing& listing : listings) {
    // The example needs no quotes in any shell.
    const auto plain = std::ranges::find_if(listing.records, [](const LaidRecord& record) {
      return record.name.find_first_of(" <>()*&[]#") == std::string::npos;
    });
    if (example.empty() && plain != listing.records.end()) example = text(", such as `-r {}`", plain->name);
  }
  writer.end();
  writer.line(text("To draw one record, add `-r NAME`{}.", example));
  writer.line("`--summary` lists every record. A pipe or `-o FILE` gets every drawing.");
}

}  // namespace

void write_layouts_text(const LayoutsReport& report, Output& out) {
  TextWriter writer(out);
  bool first = true;
  const auto separate = [&](unsigned lines) {
    for (unsigned i = 0; !first && i < lines; ++i) writer.end();
    first = false;
  };
  for (const Listing& listing : report.listings) {
    if (report.summary && !listing.records.empty()) {
      separate(1);
      write_summary(writer, listing, report);
      continue;
    }
    if (listing.records.empty()) continue;
    separate(2);
    out.write_each(listing.records.size(), [&](std::size_t index, Output& part) {
      TextWriter own(part);
      if (index != 0) part.text += "\n\n";
      write_in_full(own, listing.records[index], listing, report);
    });
  }
  for (std::size_t index = 0; index < report.names.size(); ++index) {
    for (const SizedName& name : report.names[index]) {
      separate(1);
      writer.wrapped(sized_name_title(name), 2, kBold);
      if (!name.place.file.empty()) writer.put("   ").wrapped(to_string(name.place), 2);
      writer.put("   ").wrapped(target_title(report.listings[index].variant.target), 2).end();
      writer.line(sized_name_totals(name));
    }
  }
  if (report.summary_rows) write_how_to_see_more(writer, report.listings);
  if (const std::string hint = reorder_hint(report.listings); !hint.empty()) {
    writer.end();
    writer.line(hint, kFaint);
  }
}

}  // namespace structlayout::report
