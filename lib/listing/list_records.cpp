#include "listing/list_records.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "driver/plan/binary_plan.h"
#include "reorder/search/suggestion.h"
#include "support/format.h"
#include "support/strings.h"

namespace structlayout::listing {
namespace {

constexpr std::size_t kWorthAThread = 256;  // Records.

// What sets this layout apart from the other one.
std::string cause(const LaidRecord& one, const LaidRecord& other) {
  if (one.packing_text() != other.packing_text())
    return one.packing_text().empty() ? "no packing" : one.packing_text();
  const auto ours = leaves(one.members);
  const auto theirs = leaves(other.members);
  const auto first = std::ranges::mismatch(ours, theirs, [](const LaidMember* a, const LaidMember* b) {
                       return a->name == b->name && a->size == b->size && a->offset == b->offset;
                     }).in1;
  if (first == ours.end()) return text("{}, align {}", counted(ours.size(), "member"), one.align_text());
  return text("{} takes {} at {}", (*first)->declaration(), size_text((*first)->size),
              offset_text((*first)->offset));
}

void add_new_names(std::vector<std::string>& kept, std::vector<std::string> more) {
  for (std::string& name : more) {
    if (std::ranges::count(kept, name) == 0) kept.push_back(std::move(name));
  }
}

using Entries = std::vector<const driver::LaidUnit::Entry*>;

std::vector<LaidRecord> make_records(const Entries& entries, layout::Engine& engine,
                                     const ListOptions& options) {
  layout::RecordMaker maker(engine, options.detail, {.enumerators = options.enumerators});
  std::vector<LaidRecord> records;
  records.reserve(entries.size());
  for (const driver::LaidUnit::Entry* entry : entries) {
    LaidRecord& record = records.emplace_back(maker.make(entry->id));
    record.key = entry->key;
    if (!record.recorded) record.clang = entry->verdict;
    record.compiler = entry->compiler;
  }
  return records;
}

// With a thread to spare, a second engine begins on the savings while the first makes the records.
std::vector<LaidRecord> describe(const Entries& entries, layout::Engine& engine, const Target& target,
                                 const ListOptions& options, unsigned threads) {
  if (!options.savings) return make_records(entries, engine, options);
  const std::vector<std::string> kept = reorder::reasons_to_keep(engine, target.row.cache_line);
  const std::uint64_t steps = options.order == RecordOrder::saving ? reorder::kUsualSteps : 0;
  std::vector<std::uint64_t> savings(entries.size());
  std::atomic<std::size_t> next = 0;
  const auto seek_savings = [&](layout::Engine& own) {
    for (std::size_t at = next++; at < entries.size(); at = next++) {
      if (kept[entries[at]->id].empty())
        savings[at] = reorder::quick_saving({&own, entries[at]->id, &target}, steps);
    }
  };
  std::vector<LaidRecord> records;
  const auto first = [&] {
    records = make_records(entries, engine, options);
    seek_savings(engine);
  };
  const auto second = [&] {
    layout::Engine own(engine.unit(), engine.dialect());
    seek_savings(own);
  };
  run_both(entries.size() < kWorthAThread ? 1 : threads, first, second);
  for (std::size_t i = 0; i < records.size(); ++i) records[i].reorder_saving = savings[i];
  return records;
}

std::string source_of(const LaidRecord& record, const driver::Job& job) {
  return record.recorded && !record.recorded->unit.empty() ? record.recorded->unit : job.via();
}

class Merger {
 public:
  explicit Merger(driver::Analysis& analysis) : analysis_(analysis), seen_(analysis.plan().variants.size()) {
    for (const Variant& variant : analysis.plan().variants) listings_.push_back({variant});
  }

  // Whether an earlier job has listed the record in this layout and under these names. Any thread may ask, so
  // that it need not explain the record again.
  bool has(const driver::Job& job, const driver::LaidUnit::Entry& entry, const Record& record) {
    const std::scoped_lock lock(mutex_);
    const LaidRecord* kept = find(job, entry.key, entry.layout);
    if (kept == nullptr) return false;
    const auto has_alias = [&](const Alias& alias) {
      return (record.naming == Record::Naming::typedef_name && alias.name == record.name) ||
             std::ranges::count(kept->aliases, alias.name) != 0;
    };
    const auto has_pointer_alias = [&](const std::string& name) {
      return std::ranges::count(kept->pointer_aliases, name) != 0;
    };
    return std::ranges::all_of(record.aliases, has_alias) &&
           std::ranges::all_of(record.pointer_aliases, has_pointer_alias);
  }

  void add(const driver::Job& job, LaidRecord&& record, layout::LayoutIdentity layout) {
    const std::scoped_lock lock(mutex_);
    if (LaidRecord* kept = find(job, record.key, layout)) {
      add_new_names(kept->aliases, std::move(record.aliases));
      add_new_names(kept->pointer_aliases, std::move(record.pointer_aliases));
      return;
    }
    std::vector<LaidRecord>& records = listings_[job.variant].records;
    std::vector<Seen>& seen = seen_[job.variant][record.key];
    if (!seen.empty()) {
      LaidRecord& first = records[seen.front().index];
      first.via = source_of(first, *seen.front().job);
      record.via = source_of(record, job);
      if (record.recorded) {
        if (seen.size() == 1) unlike_[job.path].push_back(record.name);
      } else {
        analysis_.report({Severity::warning, "two-layouts", record.place,
                          text("{} has two layouts: {} through {} ({}), and {} through {} ({})",
                               record.title(), size_text(first.size), first.via, cause(first, record),
                               size_text(record.size), record.via, cause(record, first)),
                          "make the header independent of what is included or defined before it"},
                         job.target.name);
      }
    }
    seen.push_back({records.size(), &job, std::move(layout)});
    records.push_back(std::move(record));
  }

  std::vector<Listing> take() {
    for (const auto& [path, names] : unlike_) {
      analysis_.report({Severity::note,
                        "two-layouts",
                        {path},
                        text("listed once for each layout that its units have: {}", abridged(names, 3)),
                        "run `structlayout verify` on the binary to see which are conflicts"});
    }
    return std::move(listings_);
  }

 private:
  struct Seen {
    std::size_t index;
    const driver::Job* job;
    layout::LayoutIdentity layout;
  };

  LaidRecord* find(const driver::Job& job, const RecordKey& key, const layout::LayoutIdentity& layout) {
    const auto seen = seen_[job.variant].find(key);
    if (seen == seen_[job.variant].end()) return nullptr;
    for (const Seen& earlier : seen->second) {
      if (layout::same_layout(earlier.layout, layout)) return &listings_[job.variant].records[earlier.index];
    }
    return nullptr;
  }

  driver::Analysis& analysis_;
  std::mutex mutex_;
  std::vector<Listing> listings_;
  std::vector<std::map<RecordKey, std::vector<Seen>>> seen_;
  std::map<std::string, std::vector<std::string>> unlike_;  // By binary: the records with several layouts.
};

}  // namespace

void sort_records(std::vector<LaidRecord>& records, RecordOrder order) {
  if (order == RecordOrder::name) std::ranges::stable_sort(records, {}, &LaidRecord::name);
  if (order == RecordOrder::size) std::ranges::stable_sort(records, std::greater(), &LaidRecord::size);
  if (order == RecordOrder::padding) std::ranges::stable_sort(records, std::greater(), &LaidRecord::padding);
  if (order == RecordOrder::saving)
    std::ranges::stable_sort(records, std::greater(), &LaidRecord::reorder_saving);
}

std::vector<Listing> list_records(driver::Analysis& analysis, const ListOptions& options) {
  Merger merger(analysis);
  const unsigned spare =
      analysis.plan().jobs.size() + analysis.plan().binaries.size() == 1 ? analysis.request().threads : 1;
  const auto list = [&](const driver::Job& job, const std::shared_ptr<driver::LaidUnit>& laid) -> Handover {
    Entries fresh;
    std::vector<layout::LayoutIdentity> layouts;
    TypeSearch search(laid->unit(), options.filter);
    for (const driver::LaidUnit::Entry& entry : laid->entries()) {
      if (entry.doubtful || !search.passes(entry.id)) continue;
      if (options.repeats == driver::Repeats::needless &&
          merger.has(job, entry, laid->unit().records[entry.id]))
        continue;
      fresh.push_back(&entry);
      layouts.push_back(entry.layout);
    }
    return [&, records = describe(fresh, laid->engine(), job.target, options, spare),
            layouts = std::move(layouts)]() mutable {
      for (std::size_t i = 0; i < records.size(); ++i)
        merger.add(job, std::move(records[i]), std::move(layouts[i]));
    };
  };
  analysis.run(list,
               {.local = options.local,
                .reached = options.reached,
                .values = options.enumerators || !options.filter.points_to.empty(),
                .pointer_aliases = options.pointer_aliases,
                .cxx_parts = options.cxx_parts},
               options.repeats);
  std::vector<Listing> listings = merger.take();
  for (Listing& listing : listings) {
    sort_records(listing.records, options.order);
    if (options.top && *options.top < listing.records.size()) listing.records.resize(*options.top);
  }
  const bool none =
      std::ranges::all_of(listings, [](const Listing& listing) { return listing.records.empty(); });
  if (none && !has_errors(analysis.diagnostics())) {
    const std::vector<driver::Input>& inputs = analysis.plan().inputs;
    analysis.report(
        {Severity::note, "no-records", inputs.size() == 1 ? Place{inputs.front().path} : Place{},
         options.filter.empty() ? "no records: no struct, union or class is defined here"
                                : "no records: none holds or points to a type of that name",
         analysis.request().list_system
             ? ""
             : "--all adds the records of system headers, and -r 'Box<int>' instantiates a template"});
  }
  return listings;
}

std::vector<Listing> list_named_records(driver::Analysis& analysis) {
  std::vector<Listing> listings =
      list_records(analysis, {.detail = layout::Detail::nested, .enumerators = true});
  const driver::Request& request = analysis.request();
  for (const Listing& listing : listings) {
    if (listing.records.size() == 1 || !request.records.empty() || !request.lines.empty() ||
        has_errors(analysis.diagnostics()))
      continue;
    std::vector<std::string> names;
    names.reserve(listing.records.size());
    for (const LaidRecord& record : listing.records) names.push_back(record.name);
    throw usage_error(
        text("the inputs have {}", counted(names.size(), "record")),
        names.empty() ? "name a header that defines one" : "name one with -r: " + abridged(names, 8));
  }
  return listings;
}

std::vector<Listing> list_by_pack(driver::Request request, const driver::Progress& progress,
                                  Diagnostics& diagnostics) {
  driver::refuse_binaries(request.inputs, "has one target and one pack value",
                          "name its header instead, or read the binary with `structlayout show`");
  if (!request.packs.front())
    request.packs = {std::nullopt, Align{1}, Align{2}, Align{4}, Align{8}, Align{16}};
  driver::Analysis analysis(std::move(request), progress);
  std::vector<Listing> listings = list_records(analysis);
  diagnostics = analysis.diagnostics();
  // These pack values are ours, not the build's.
  std::erase_if(diagnostics, [](const Diagnostic& d) {
    return d.code == "pack-over-system-header" && d.place.file.empty();
  });
  return listings;
}

}  // namespace structlayout::listing
