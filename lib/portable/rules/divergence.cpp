#include "portable/rules/divergence.h"

#include <utility>

#include "portable/rules/member_causes.h"
#include "portable/rules/member_sets.h"
#include "portable/rules/placed_rows.h"
#include "support/format.h"
#include "support/names.h"
#include "support/strings.h"

namespace structlayout::portable {
namespace {

using Mended = DivergenceFinder::Mended;

constexpr const char* kNoBitFields =
    "give neighbouring bit-fields one type, and fill each unit; or use masks and shifts on a fixed-width "
    "integer";
constexpr const char* kAfterFixes = "would, once the earlier findings are fixed, be";
constexpr std::size_t kMostNamed = 4;
constexpr std::size_t kMostCauses = 256;  // Of one record. Nesting could otherwise double them at each level.

// "the anonymous union at line 81"
std::string anonymous_name(const LaidMember& member) {
  return text("the anonymous {}{}", trimmed(member.spelling.before),
              member.line != 0 ? text(" at line {}", member.line) : "");
}

// A record of a system header, such as pthread_mutex_t, whose members the user cannot change. The user does
// choose what a std::array or a std::atomic holds.
bool is_system_record(const LaidMember* member) {
  const ValueType& type = member->type->element();
  return type.kind == ValueType::Kind::record && type.known_by_size &&
         !type.name.starts_with("std::array<") && !type.name.starts_with("std::atomic<");
}

// Lays the members of one struct or union out again, alike on all targets.
class FixFinder {
 public:
  FixFinder(DivergenceFinder& finder, const OnEach<LaidRecord>& records)
      : finder_(finder),
        targets_(finder.targets()),
        records_(records),
        made_{.aligns = std::vector<Align>(records.size())} {}

  // `starts` and `sizes` are the real ones, which for an anonymous member are not the record's.
  Mended run(const std::vector<const std::vector<LaidMember>*>& lists, const std::vector<Bits>& starts,
             const std::vector<Bits>& sizes, bool is_union) {
    std::vector<PlacedRow> rows;
    rows.reserve(lists.size());
    for (const std::vector<LaidMember>* list : lists) rows.push_back(row_of(*list));
    const auto little = std::ranges::find(records_, ByteOrder::little, &LaidRecord::byte_order);
    for (std::size_t t = 0; t < rows.size() && little != records_.end(); ++t) {
      if (records_[t]->byte_order == ByteOrder::big)
        mirror_bit_fields(rows[t], rows[little - records_.begin()]);
    }
    if (first_unlike_row(rows) != 0) remove_lacking_members(rows);
    if (const std::size_t other = first_unlike_row(rows); other != 0) {
      made_.causes.push_back({.code = "members-differ",
                              .subject = "its members",
                              .rest = text("are not in the same order or grouping on {} and {}",
                                           targets_.front(), targets_[other]),
                              .fix = "declare the same members, in the same order, on every target",
                              .unlike = other});
      made_.size = std::ranges::max(sizes);
      return std::move(made_);
    }
    starts_ = real_ends_ = starts;
    for (std::size_t i = 0; i < rows.front().size(); ++i) {
      PlacedRow here;
      for (const PlacedRow& row : rows) here.push_back(row[i]);
      add_member(here, is_union);
    }
    if (lacks_members_) {
      made_.size = std::ranges::max(sizes);
    } else {
      close(sizes, rows.front().empty(), is_union);
    }
    report_byte_order();
    return std::move(made_);
  }

 private:
  struct Part {
    Bits size;
    std::vector<Align> aligns;
  };

  // The user may fix this by adding members or by removing them, so the other members' offsets after the fix
  // are not known. Only their types are still compared.
  void remove_lacking_members(std::vector<PlacedRow>& rows) {
    const MemberSets sets(records_);
    std::vector<const LaidMember*> lacking;
    for (PlacedRow& row : rows) {
      PlacedRow shared;
      for (const Placed& placed : row) {
        if (sets.is_lacking_somewhere(*placed.member)) {
          lacking.push_back(placed.member);
        } else {
          shared.push_back(placed);
        }
      }
      row = std::move(shared);
    }
    made_.causes = sets.causes_for(lacking, targets_);
    lacks_members_ = !lacking.empty();
  }

  void add(Divergence cause, const OnEach<LaidMember>& members) {
    const std::string& name = members.front()->name;
    if (!name.empty()) cause.member = cause.member.empty() ? name : name + '.' + cause.member;
    if (!members.front()->anonymous) cause.outermost = members;
    if (made_.causes.size() < kMostCauses) made_.causes.push_back(std::move(cause));
  }

  static Align given_to(const LaidMember& member) {
    return member.alignment ? member.alignment->given : Align{};
  }

  // The record that a member is, or is an array of.
  Part inner_part(const OnEach<LaidMember>& members) {
    const LaidMember& first = *members.front();
    Mended own;
    OnEach<LaidRecord> nested;
    if (first.anonymous) {
      std::vector<const std::vector<LaidMember>*> lists;
      std::vector<Bits> starts;
      std::vector<Bits> sizes;
      for (const LaidMember* each : members) {
        lists.push_back(&each->members);
        starts.push_back(each->offset);
        sizes.push_back(each->size);
      }
      const bool overlaid = first.members.size() > 1 &&
                            first_unlike(first.members, &LaidMember::offset) == 0 &&
                            !first.members.front().size.zero();
      own = FixFinder(finder_, records_).run(lists, starts, sizes, overlaid);
    } else {
      for (const LaidMember* each : members) nested.push_back(each->nested.get());
    }
    const Mended& inner = first.anonymous ? own : finder_.mend(nested);
    for (Divergence cause : inner.causes) {
      if (cause.within == nullptr) cause.within = first.nested.get();
      if (first.anonymous && cause.member.empty() && cause.subject.starts_with("its "))
        cause.subject = text("the {} of {}", cause.subject.substr(std::string_view("its ").size()),
                             anonymous_name(first));
      if (std::exchange(cause.has_offsets, false)) {
        append(cause.rest, " (offsets within {})",
               first.anonymous ? anonymous_name(first) : first.nested->title());
      }
      add(std::move(cause), members);
    }
    std::uint64_t count = 1;
    for (const ValueType* type = first.type.get(); type->kind == ValueType::Kind::array;
         type = type->inner.get())
      count *= type->count.value_or(0);
    Part part{inner.size * count, {}};
    for (std::size_t t = 0; t < members.size(); ++t) {
      const std::optional<MemberAlignment>& why = members[t]->alignment;
      part.aligns.push_back(
          why && why->given != why->natural ? why->given : raised(inner.aligns[t], given_to(*members[t])));
    }
    return part;
  }

  // The only fix for a system's type that differs is to do without it.
  bool remove_if_different(const PlacedRow& here, const OnEach<LaidMember>& members) {
    OnEach<LaidRecord> nested;
    for (const LaidMember* each : members) nested.push_back(each->nested.get());
    const std::size_t other = first_unlike(members, &LaidMember::element_size);
    std::size_t unlike =
        other != 0 ? other : first_unlike(nested, [](const LaidRecord* each) { return each == nullptr; });
    if (other == 0 && std::ranges::count(nested, nullptr) == 0) {
      const std::vector<Divergence>& causes = finder_.mend(nested).causes;
      const auto inner = std::ranges::find_if(causes, [](const Divergence& cause) {
        return cause.impact == Impact::breaking && !cause.is_byte_order();
      });
      if (inner == causes.end()) return false;
      unlike = inner->unlike;
    }
    const LaidMember& first = *members.front();
    const std::string how =
        other == 0 ? "whose own members differ between these targets"
                   : text("of {} on {} and {} on {}", size_text(first.element_size()), targets_.front(),
                          size_text(members[other]->element_size()), targets_[other]);
    add({.code = "system-type",
         .rest = text("has the system's type `{}`, {}",
                      first.is_implicit() ? first.name : std::string(trimmed(first.spelling.before)), how),
         .fix = "move it out of the record; keep any value that must be shared in a fixed-width member",
         .unlike = unlike},
        members);
    for (std::size_t t = 0; t < here.size(); ++t) real_ends_[t] = std::max(real_ends_[t], here[t].end());
    return true;
  }

  void add_member(const PlacedRow& here, bool is_union) {
    OnEach<LaidMember> members;
    for (const Placed& placed : here) members.push_back(placed.member);
    const LaidMember& first = *members.front();
    const bool is_system = std::ranges::any_of(members, is_system_record);
    if (is_system && remove_if_different(here, members)) return;
    const bool opens = !is_system && std::ranges::all_of(members, [&](const LaidMember* each) {
      return first.anonymous ? each->anonymous : each->nested != nullptr;
    });
    Part part = opens ? inner_part(members) : Part{first.size, {}};
    for (std::size_t t = part.aligns.size(); t < members.size(); ++t)
      part.aligns.push_back(given_to(*members[t]));
    if (is_union) end_ = {};
    std::optional<SizeCause> sized = first.anonymous ? std::nullopt : size_cause(members, targets_);
    if (sized) {
      part.size = sized->size;
      if (sized->align > Align{}) retype(*sized, members, part);
      add(std::move(sized->cause), members);
    } else if (std::optional<Divergence> sign = sign_cause(members, targets_)) {
      add(std::move(*sign), members);
    }
    if (!is_union && !lacks_members_) place(here, members, part);
    const bool mirrored = std::ranges::any_of(here, &Placed::mirrored);
    if (!opens && !mirrored && (first.bit_field || first.element_size() > Bits{8}))
      ordered_.push_back(text("`{}`", first.name));
    end_ += part.size;
    made_.size = std::max(made_.size, end_);
    for (std::size_t t = 0; t < here.size(); ++t) {
      real_ends_[t] = is_union ? std::max(real_ends_[t], here[t].end()) : here[t].end();
      const std::optional<MemberAlignment>& why = members[t]->alignment;
      const bool by_type = first.bit_field && why && records_[t]->align >= why->natural;
      made_.aligns[t] = std::max(made_.aligns[t], by_type ? why->natural : part.aligns[t]);
    }
    after_bit_field_ = first.bit_field || (is_union && after_bit_field_);
  }

  // Some targets may align the new type less than its size, so the fix puts it where all would.
  void retype(SizeCause& sized, const OnEach<LaidMember>& members, Part& part) {
    std::optional<Align> cap;
    for (const LaidMember* each : members) {
      if (each->alignment && each->alignment->cause == AlignCause::packed) cap = Align{};
      if (each->alignment && each->alignment->pack) cap = capped(*each->alignment->pack, cap);
    }
    const Align align = capped(sized.align, cap);
    part.aligns.assign(members.size(), align);
    new_align_ = std::max(new_align_, align);
    end_ = whole_bytes(end_);
    if (!align.divides(end_) && !lacks_members_)
      append(sized.cause.fix, ", after {}", padding_to(end_, align_up(end_, align), align));
    end_ = align_up(end_, align);
    retyped_ = true;
  }

  // Where the member would lie on one target, once all the members before it are fixed.
  Bits offset_on(std::size_t t, const Placed& placed, Align align) const {
    const LaidMember& member = *placed.member;
    if (!member.bit_field) {
      // What the compiler adds beyond alignment, such as the rest of a bit-field's unit.
      const Bits plain = starts_[t] + align_up(real_ends_[t] - starts_[t], given_to(member));
      const Bits slack = after_bit_field_ && placed.offset > plain ? placed.offset - real_ends_[t] : Bits{};
      return align_up(end_ + slack, align);
    }
    const bool in_step = real_ends_[t] == starts_[t] + end_;
    if ((in_step || after_bit_field_) && placed.offset >= real_ends_[t])
      return end_ + (placed.offset - real_ends_[t]);
    return member.alignment && member.alignment->start != Start::next_bit
               ? align_up(end_, member.alignment->natural)
               : end_;
  }

  void place(const PlacedRow& here, const OnEach<LaidMember>& members, const Part& part) {
    std::vector<Bits> offsets;
    std::vector<Bits> real;
    for (std::size_t t = 0; t < here.size(); ++t) {
      real.push_back(here[t].offset - starts_[t]);
      // Until a fix is needed, the compilers' own offsets hold.
      offsets.push_back(is_untouched() ? real.back() : offset_on(t, here[t], part.aligns[t]));
    }
    const Bits start = std::ranges::max(offsets);
    if (const std::size_t other = first_unlike(offsets); other != 0 && !run_reported_) {
      add(offset_cause(members, other, offsets, offsets == real), members);
      run_reported_ = members.front()->bit_field;
    }
    run_reported_ &= members.front()->bit_field;
    end_ = start;
  }

  // The fixes of some causes leave open where the next member starts.
  std::string padding_to(Bits from, Bits to, Align align) const {
    const bool open = std::ranges::any_of(made_.causes, [](const Divergence& cause) {
      return is_listed(
          "bit-field-unit packing-differs members-differ offset-differs size-differs empty-record",
          cause.code);
    });
    return open ? text("explicit padding up to a multiple of {}", align.bytes())
                : text("{} of explicit padding", size_text(to - std::min(from, to)));
  }

  bool is_untouched() const {
    return std::ranges::none_of(made_.causes,
                                [](const Divergence& cause) { return cause.impact == Impact::breaking; });
  }

  Divergence offset_cause(const OnEach<LaidMember>& members, std::size_t other,
                          const std::vector<Bits>& offsets, bool real) const {
    const std::string where =
        text("{} at {} on {} and at {} on {}", real ? "is" : kAfterFixes, offset_text(offsets.front()),
             targets_.front(), offset_text(offsets[other]), targets_[other]);
    Divergence cause{.code = "offset-differs",
                     .subject = members.front()->anonymous ? anonymous_name(*members.front()) : "",
                     .rest = where + ": what comes before it ends differently",
                     .fix = "make the padding before it explicit",
                     .unlike = other,
                     .after_fixes = !real,
                     .has_offsets = true};
    const MemberAlignment ours = members.front()->alignment.value_or(MemberAlignment{});
    const MemberAlignment theirs = members[other]->alignment.value_or(MemberAlignment{});
    const auto opens_unit = [](const MemberAlignment& why) {
      return why.start == Start::unit_mismatch || why.start == Start::unit_full;
    };
    const Bits start = std::ranges::max(offsets);
    if (!members.front()->bit_field && ours.given != theirs.given) {
      const bool by_type = ours.natural != theirs.natural;
      const std::size_t lower = ours.given < theirs.given ? 0 : other;
      cause.code = by_type ? "type-alignment" : "packing-differs";
      cause.rest = by_type ? text("{}: {} aligns `{}` to {}", where, targets_[lower],
                                  trimmed(members[lower]->spelling.before), given_to(*members[lower]).bytes())
                           : where + ": it is packed or aligned differently";
      cause.fix = by_type ? text("put {} before it",
                                 padding_to(whole_bytes(end_), start, std::max(ours.given, theirs.given)))
                          : "use `#pragma pack(push, N)` for every compiler";
    } else if (members.front()->bit_field || after_bit_field_) {
      cause.code = "bit-field-unit";
      cause.rest = opens_unit(ours) || opens_unit(theirs)
                       ? text("{}: the MSVC rules of {} open a new bit-field unit for it", where,
                              targets_[opens_unit(ours) ? 0 : other])
                       : where + ": their rules for bit-field units differ";
      cause.fix = kNoBitFields;
    }
    return cause;
  }

  void close(const std::vector<Bits>& real_sizes, bool empty, bool is_union) {
    const Bits end = whole_bytes(made_.size);
    std::vector<Bits> sizes = real_sizes;
    for (std::size_t t = 0; t < sizes.size() && !is_untouched(); ++t)
      sizes[t] = align_up(end, made_.aligns[t]);
    made_.size = std::ranges::max(sizes);
    const std::size_t other = first_unlike(sizes);
    // A 32-bit target may align a new 64-bit member to 4.
    const bool doubtful = retyped_ && new_align_ > Align{4} && align_up(end, Align{4}) != made_.size;
    if (other == 0 && !doubtful) return;
    Divergence cause{
        .code = "tail-padding",
        .subject = "its size",
        .rest = other == 0 ? "would, once the earlier findings are fixed, end in tail padding that 32-bit "
                             "targets may leave out"
                           : text("{} {} on {} and {} on {}", sizes == real_sizes ? "is" : kAfterFixes,
                                  size_text(sizes.front()), targets_.front(), size_text(sizes[other]),
                                  targets_[other]),
        .fix = text("put {} at the end", padding_to(end, made_.size, std::ranges::max(made_.aligns)))};
    // What follows the last member of a union lies over the others, and adds nothing.
    if (is_union) cause.fix = text("give the union one more member, an array of {}", size_text(made_.size));
    if (empty) {
      cause = {.code = "empty-record",
               .subject = cause.subject,
               .rest = cause.rest + ": it has no members",
               .fix = "give it one"};
    } else if (other != 0 && after_bit_field_) {
      cause = {.code = "bit-field-unit",
               .subject = cause.subject,
               .rest = cause.rest + ": their rules for bit-field units differ",
               .fix = kNoBitFields};
    } else if (other != 0) {
      cause.rest += ": its tail padding differs";
    }
    cause.unlike = other;
    cause.after_fixes = other == 0 || sizes != real_sizes;
    made_.causes.push_back(std::move(cause));
  }

  void report_byte_order() {
    const std::size_t other = first_unlike(records_, &LaidRecord::byte_order);
    if (other == 0 || ordered_.empty()) return;
    const bool big_first = records_.front()->byte_order == ByteOrder::big;
    made_.causes.push_back(
        {.code = "byte-order",
         .subject = abridged(ordered_, kMostNamed),
         .rest = text("{} big-endian on {} and little-endian on {}", ordered_.size() == 1 ? "is" : "are",
                      targets_[big_first ? 0 : other], targets_[big_first ? other : 0]),
         .fix = "store each as an array of bytes, in one agreed order",
         .unlike = other});
  }

  DivergenceFinder& finder_;
  const std::vector<std::string>& targets_;
  const OnEach<LaidRecord>& records_;
  Mended made_;
  Bits end_;  // Of the members so far, with their fixes.
  std::vector<Bits> starts_;
  std::vector<Bits> real_ends_;
  std::vector<std::string> ordered_;  // The members that have a byte order.
  Align new_align_;
  bool lacks_members_ = false;
  bool retyped_ = false;
  bool run_reported_ = false;  // One fix serves a whole run of bit-fields.
  bool after_bit_field_ = false;
};

}  // namespace

std::string Divergence::message() const {
  if (member.empty()) return subject + ' ' + rest;
  return subject.empty() ? text("`{}` {}", member, rest) : text("in `{}`, {} {}", member, subject, rest);
}

const Mended& DivergenceFinder::mend(const OnEach<LaidRecord>& records) {
  if (const auto found = known_.find(records); found != known_.end()) return found->second;
  std::vector<const std::vector<LaidMember>*> lists;
  std::vector<Bits> sizes;
  for (const LaidRecord* each : records) {
    lists.push_back(&each->members);
    sizes.push_back(each->size);
  }
  Mended made = FixFinder(*this, records)
                    .run(lists, std::vector<Bits>(records.size()), sizes, records.front()->is_union());
  return known_[records] = std::move(made);
}

}  // namespace structlayout::portable
