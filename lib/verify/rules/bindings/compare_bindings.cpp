#include "verify/rules/bindings/compare_bindings.h"

#include <algorithm>

#include "support/format.h"
#include "support/strings.h"
#include "verify/rules/bindings/binding_fixes.h"
#include "verify/rules/bindings/type_pairing.h"

namespace structlayout::verify {
namespace {

std::string mismatch_text(const Mismatch& mismatch, const char* language) {
  const MemberPart& ours = mismatch.in_c;
  const MemberPart& theirs = mismatch.in_binding;
  const bool renamed = folded_name(ours.path) != folded_name(theirs.path);
  const auto differs = [&](const char* verb, const std::string& in_c, const std::string& in_binding) {
    return text("`{}` {} {} in C, and {}{} in {}", ours.path, verb, in_c,
                renamed ? text("`{}` {} ", theirs.path, verb) : "", in_binding, language);
  };
  switch (mismatch.kind) {
    case Mismatch::Kind::offset:
      return differs("is", "at " + offset_text(ours.offset), "at " + offset_text(theirs.offset));
    case Mismatch::Kind::size: return differs("takes", size_text(ours.size), size_text(theirs.size));
    case Mismatch::Kind::element_size:
      return differs("has", "elements of " + size_text(ours.element_size),
                     "elements of " + size_text(theirs.element_size));
    case Mismatch::Kind::number_format:
      return differs("is", text("`{}`", trimmed(ours.source->spelling.before)),
                     text("`{}`", trimmed(theirs.source->spelling.before)));
    case Mismatch::Kind::missing: return text("`{}` is missing in {}", ours.path, language);
    case Mismatch::Kind::extra: return text("`{}` is only in {}", theirs.path, language);
    case Mismatch::Kind::behind_filler:
      return text("{} has only `{}` in the place of `{}`", language, theirs.path, ours.path);
    case Mismatch::Kind::filler_omitted: break;
  }
  return text("`{}` is missing in {}, which is harmless if it is only padding", ours.path, language);
}

// A type of no size is how a binding says that it holds only pointers to the record.
bool is_opaque_handle(const LaidRecord& record, const LaidRecord& type) {
  const bool by_bindgen = type.members.size() == 1 && type.members.front().name == "_address";
  return (type.size.zero() || by_bindgen) && type.size != record.size;
}

std::string flexible_array_hint(const RecordOutline& in_c) {
  if (in_c.members.empty() || !in_c.members.back().array || !in_c.members.back().size.zero()) return {};
  return text("; `{}` is a flexible array, which takes no bytes in C", in_c.members.back().source->name);
}

class BindingJudge {
 public:
  // None if the two agree.
  std::optional<Change> judge(const LaidRecord& record, const LaidRecord& type) {
    const char* language = language_name(type.recorded->language);
    const std::vector<Mismatch>& mismatches = matcher_.compare(outlines_.of(record), outlines_.of(type));
    std::vector<std::string> faults;
    std::vector<std::string> remarks;
    for (const Mismatch& each : mismatches)
      (each.is_fault() ? faults : remarks).push_back(mismatch_text(each, language));
    if (record.size != type.size) {
      faults.insert(faults.begin() + (faults.empty() ? 0 : 1),
                    text("it takes {} in C, and {} in {}{}", size_text(record.size), size_text(type.size),
                         language, type.size > record.size ? flexible_array_hint(outlines_.of(record)) : ""));
    }
    const auto finding = [&](const char* code, const char* verb, const std::vector<std::string>& sentences) {
      Change change = change_of(code, record, text("`{}` {}: {}", type.name, verb, sentences.front()));
      for (std::size_t i = 1; i < sentences.size(); ++i) change.effects.push_back({sentences[i]});
      if (faults.empty()) change.impact = Impact::review;
      if (!faults.empty()) change.panels = {{"C", record}, {type.name, type}};
      return change;
    };
    std::optional<Change> change;
    if (type.recorded->reordered && type.recorded->language == RecordLanguage::rust) {
      change = finding("binding-reordered", "was reordered by rustc",
                       faults.empty() ? std::vector<std::string>{"its bytes agree only by chance"} : faults);
      change->fix = "add `#[repr(C)]` to it";
    } else if (!faults.empty()) {
      change = finding("binding-differs", "differs", faults);
      change->fix = fix_for_binding(record, type, mismatches);
    } else if (record.byte_order != type.byte_order && has_wide_member(outlines_.of(record))) {
      faults = {text("it is {}-endian in C, and not in {}",
                     record.byte_order == ByteOrder::big ? "big" : "little", language)};
      change = finding("binding-differs", "differs", faults);
      change->fix = "store each number as an array of bytes, in one agreed order";
    } else if (!remarks.empty()) {
      change = finding("binding-unsure", "has the right size and offsets, but leaves out members", remarks);
    } else if (record.align && type.align && *type.align < *record.align) {
      change = finding("alignment-unlike", "has the same bytes",
                       {text("it is aligned to {} in C, and only to {} in {}", record.align_text(),
                             type.align_text(), language)});
      change->fix = "align it as in C, unless C code never gets a pointer to an object that the binding made";
    }
    if (change && !faults.empty() && !has_alike_members(record, type))
      append(change->fix, "; if `{}` is not a copy of this record, say so with `--pair={}=`", type.name,
             record.name);
    return change;
  }

 private:
  static bool has_wide_member(const RecordOutline& record) {
    return std::ranges::any_of(record.members, [](const OutlineMember& member) {
      return member.record != nullptr ? has_wide_member(*member.record)
                                      : member.element_size > Bits{8} || member.source->bit_field;
    });
  }

  Outlines outlines_;
  MemberMatcher matcher_;
};

// A crate often has a safe type with the same name as the raw one. If the raw type agrees, the other type is
// only for review, unless it looks like a second copy.
Changes judge_pair(const TypePair& pair, BindingJudge& judge) {
  std::vector<std::pair<const LaidRecord*, Change>> found;
  const LaidRecord* agreeing = nullptr;
  for (const LaidRecord* type : pair.types) {
    std::optional<Change> change = judge.judge(*pair.record, *type);
    if (!change || change->impact != Impact::breaking) agreeing = type;
    if (change) found.emplace_back(type, std::move(*change));
  }
  Changes changes;
  for (auto& [type, change] : found) {
    const bool is_copy = !type->recorded->reordered && has_alike_members(*pair.record, *type);
    if (agreeing != nullptr && change.impact == Impact::breaking) {
      const std::string choice = text("`--pair={}={}`", pair.record->name, agreeing->name);
      change.fix = text("{}; if only `{}` is meant for C, say so with {}",
                        change.fix.substr(0, change.fix.find("; if `")), agreeing->name, choice);
      if (!is_copy) {
        change = change_of(
            "binding-unsure", *pair.record,
            text("`{}` agrees, but `{}` has a similar name and other bytes", agreeing->name, type->name));
        change.impact = Impact::review;
        change.fix = text("choose with {}", choice);
      }
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace

Verification verify_bindings(const std::vector<LaidRecord>& records, const std::vector<LaidRecord>& built,
                             const std::vector<NamedBinding>& named, const std::string& binary,
                             Diagnostics& notes) {
  Verification found;
  BindingJudge judge;
  std::vector<std::string> paired;
  std::vector<std::string> opaque;
  for (TypePair& pair : pair_types(records, built, named)) {
    std::erase_if(pair.types, [&](const LaidRecord* type) { return is_opaque_handle(*pair.record, *type); });
    if (pair.types.empty()) {
      opaque.push_back(pair.record->name);
      continue;
    }
    found.records.insert(pair.record);
    for (const LaidRecord* type : pair.types)
      paired.push_back(text("{} = {}", pair.record->name, type->name));
    std::ranges::move(judge_pair(pair, judge), std::back_inserter(found.changes));
  }
  found.compared = found.records.size();
  std::string message = paired.empty() ? "" : "paired " + join(paired, ", ");
  if (!opaque.empty())
    append(message, "{}not compared, since the binding has no members for them: {}",
           paired.empty() ? "" : "; ", join(opaque, ", "));
  if (!message.empty()) notes.push_back({Severity::note, "paired", {binary}, std::move(message), ""});
  return found;
}

}  // namespace structlayout::verify
