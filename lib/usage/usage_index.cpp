// The sources of a build are parsed in batches of growing size, the likeliest first. The search for a record
// ends once its proof has failed, or once no other source could bear on it.
#include "usage/usage_index.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "model/file_kind.h"
#include "reorder/search/pins.h"
#include "support/format.h"
#include "support/fs.h"
#include "support/paths.h"
#include "support/strings.h"
#include "usage/gatherer.h"
#include "usage/program/tracer.h"
#include "usage/tree/mentions.h"

namespace structlayout::usage {
namespace {

constexpr std::size_t kFirstBatch = 8;

std::string identity_of(const std::string& path) { return to_string(file_id(path).value_or(FileId{})); }

}  // namespace

class UsageIndex::Proof {
 public:
  explicit Proof(UsageIndex& index)
      : index_(index), request_(index.inputs_.request()), gatherer_(index.found_, index.editable_) {
    index.found_.clear();
    index.faults_.clear();
    gaps_ = index.inputs_.diagnostics();
    std::set<std::string> skipped;
    for (const std::string& path : index.inputs_.skipped()) skipped.insert(identity_of(path));
    for (const BuildSource& source : index.sources_) {
      const std::string identity = identity_of(source.path);
      linking_[identity] = source.linking;
      if (!skipped.contains(identity)) waiting_.push_back({&source, identity});
    }
    if (!request_.inputs.empty()) parse(index.inputs_);
  }

  void prove(const std::vector<Subject>& subjects) {
    for (std::size_t size = kFirstBatch; !waiting_.empty(); size *= 2) {
      const std::size_t needed = put_needed_first(subjects);
      if (needed == 0) break;
      parse_sources(std::min(size, needed));
    }
    gatherer_.finish();
    conclude(subjects);
  }

 private:
  struct Waiting {
    const BuildSource* source;
    std::string identity;
    std::size_t rank = 0;  // The greatest goes first. 0 for a source that is not needed.
  };

  void parse(driver::Analysis& analysis) {
    const Diagnostics said = analysis.run_aside(
        [&](const driver::Job& job, const std::shared_ptr<driver::LaidUnit>& laid) -> Handover {
          return [&, laid, kept = reorder::reasons_to_keep(laid->engine(), job.target.row.cache_line)] {
            gatherer_.add(laid->unit(), kept);
            const std::string identity = identity_of(job.path);
            if (laid->parsed().uses)
              program_.add(laid->unit(), *laid->parsed().uses, linking_[identity], !job.through);
            if (!job.through && request_.targets.empty())
              std::erase_if(waiting_, [&](const Waiting& each) { return each.identity == identity; });
          };
        },
        {.uses = true});
    for (const Diagnostic& each : said) {
      if (each.gap) gaps_.push_back(each);
      if (each.code == "static-assert" ||
          (each.severity == Severity::error && !each.gap && each.code != "not-modelled"))
        index_.faults_.push_back(each);
    }
  }

  void parse_sources(std::size_t count) {
    std::vector<std::string> paths;
    for (const Waiting& each : std::span(waiting_).first(count)) paths.push_back(each.source->path);
    waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(paths));
    if (paths.empty()) return;
    const std::unique_ptr<driver::Analysis> analysis = analysis_of_sources(request_, std::move(paths));
    for (const auto& [path, bytes] : index_.edits_) analysis->provide_edit(path, bytes);
    std::ranges::copy_if(
        analysis->diagnostics(), std::back_inserter(index_.faults_),
        [](const Diagnostic& each) { return each.severity == Severity::error && !each.gap; });
    parse(*analysis);
  }

  bool is_frozen(const RecordKey& key) const {
    const Found* found = index_.of(key);
    return found != nullptr && std::ranges::any_of(found->constraints, [](const OrderConstraint& each) {
             return each.kind == OrderConstraint::Kind::whole && !each.binds_edit_only;
           });
  }

  bool can_see(const Waiting& waiting, const Subject& subject) {
    SourceTree& tree = *index_.tree_;
    const std::optional<std::size_t> at = tree.find(waiting.identity);
    if (!at || !tree.find(subject.key.file) ||
        tree.sight_of(subject.key.file)[*at] == SourceTree::Sight::includes)
      return true;
    const SourceTree::File& file = tree.files()[*at];
    if (!kind_of_file(subject.path).is_header) return false;
    return waiting.source->has_forced_include || file.may_include_any ||
           std::ranges::any_of(
               subject.names, [&](const std::string& name) { return SourceTree::may_have_word(file, name); });
  }

  // Returns how many sources are needed. A record's own source comes first, then the sources of a shared
  // library, which soon show that a record is public.
  std::size_t put_needed_first(const std::vector<Subject>& subjects) {
    const Boundary boundary(program_, Extent::part_of_build);
    Tracer tracer(program_, boundary);
    for (Waiting& each : waiting_) each.rank = 0;
    for (const Subject& subject : subjects) {
      const EntityId record = program_.record_at(subject.key);
      const Trace trace = record != kNoEntity ? tracer.trace(record) : Trace{.open_ended = true};
      if (!subject.thorough && (trace.lost || is_frozen(subject.key))) continue;
      for (Waiting& each : waiting_) {
        const std::size_t library = each.source->linking != Linking::program ? 2 : 0;
        if (each.identity == subject.key.file) each.rank = 5;
        if (each.rank < 2 + library && can_see(each, subject)) each.rank = 2 + library;
        if (trace.open_ended) each.rank = std::max(each.rank, 1 + library);
      }
    }
    std::ranges::stable_sort(waiting_, std::greater(), &Waiting::rank);
    return std::ranges::count_if(waiting_, [](const Waiting& each) { return each.rank != 0; });
  }

  std::optional<Obstacle> gap_for(const Subject& subject, EntityId record) const {
    const Diagnostic* gap = gap_touching(gaps_, subject.key.name, subject.path);
    for (const EntityId holder :
         record != kNoEntity ? program_.with_holders(record) : std::vector<EntityId>()) {
      const Program::Joined& each = program_.entities[holder];
      if (gap == nullptr) gap = gap_touching(gaps_, each.name, program_.place(each.where).file);
    }
    if (gap != nullptr) return Obstacle{text("part of the input was not seen: {}", gap->message), gap->place};
    if (!has_errors(index_.faults_)) return index_.tree_->problem();
    const Diagnostic& fault = frontend::first_error(index_.faults_);
    return Obstacle{"some code could not be searched: " + fault.message, fault.place};
  }

  void conclude(const std::vector<Subject>& subjects) {
    // With sources left over, no record that is still in question has a trail into them.
    const Extent extent = waiting_.empty() ? Extent::build : Extent::part_of_build;
    const Boundary boundary(program_, request_.build_folders.empty() ? Extent::inputs : extent);
    Tracer tracer(program_, boundary);
    std::vector<Sought> sought;
    std::vector<Found*> pending;
    for (const Subject& subject : subjects) {
      Found& found = index_.found_[subject.key];
      const EntityId record = program_.record_at(subject.key);
      const char* unsearched = subject.key.name.find('<') != std::string::npos
                                   ? "the search cannot tell this instance of a template from the others"
                                   : "its uses could not be searched";
      const Trace trace = record != kNoEntity ? tracer.trace(record) : Trace{Obstacle{unsearched}};
      for (const OrderConstraint& each : trace.constraints) {
        each.binds_edit_only ? found.precautions.push_back(each)
                             : gatherer_.add_constraint(subject.key, each);
      }
      if (!found.unproven) found.unproven = gap_for(subject, record);
      if (!found.unproven) found.unproven = trace.lost;
      if (found.unproven && found.unproven->place.file.empty())
        found.unproven->place = {subject.path, subject.key.line};
      if (found.unproven || is_frozen(subject.key)) continue;
      sought.push_back({record, subject.key.file, tracer.carriers(record)});
      pending.push_back(&found);
    }
    std::vector<std::optional<Obstacle>> mentions = find_unread_mentions(sought, program_, *index_.tree_);
    for (std::size_t i = 0; i < pending.size(); ++i) pending[i]->unproven = std::move(mentions[i]);
  }

  UsageIndex& index_;
  const driver::Request& request_;
  Gatherer gatherer_;
  Program program_;
  std::vector<Waiting> waiting_;
  std::map<std::string, Linking> linking_;  // By a source's identity.
  Diagnostics gaps_;
};

UsageIndex::UsageIndex(driver::Analysis& inputs)
    : inputs_(inputs),
      sources_(sources_of_build(inputs.request())),
      editable_(inputs.request(), inputs.plan(), sources_) {}

void UsageIndex::prove(const std::vector<Subject>& subjects) {
  if (!tree_) {
    std::vector<std::string> paths =
        subjects.empty() ? std::vector<std::string>() : editable_.project_folders();
    for (const BuildSource& source : sources_) paths.push_back(source.path);
    for (const Subject& subject : subjects) paths.push_back(subject.path);
    tree_.emplace(paths, inputs_.request().editing.unsaved);
  }
  Proof(*this).prove(subjects);
}

void UsageIndex::provide_edit(const std::string& path, const std::string& bytes) {
  inputs_.provide_edit(path, bytes);
  edits_[path] = bytes;
  if (tree_) tree_->provide_edit(path, bytes);
}

const UsageIndex::Found* UsageIndex::of(const RecordKey& key) const {
  const auto found = found_.find(key);
  return found == found_.end() ? nullptr : &found->second;
}

Diagnostic UsageIndex::note() const {
  std::vector<std::string> folders;
  for (const std::string& folder : editable_.project_folders())
    folders.push_back(fs::proximate(folder).string() + '/');
  return {Severity::note,
          "not-searched",
          {},
          text("code outside {} was not searched for what depends on the order", abridged(folders)),
          "a new order is a new ABI: rebuild all code that uses these records"};
}

}  // namespace structlayout::usage
