// False sharing that the code itself shows: two members that different threads keep writing, and the slots of
// an array that has one for each thread.
#include <algorithm>
#include <set>

#include "lint/rules/checks.h"
#include "lint/rules/findings.h"
#include "lint/rules/threads.h"
#include "support/format.h"
#include "support/names.h"

namespace structlayout::lint {
namespace {

constexpr std::size_t kMostWrites = 32;  // Through one parameter.

// A write to an atomic, a lock or a volatile object, or an update of any other.
struct Write {
  const Use* use;
  std::int64_t offset = 0;  // From the address that is at hand.
  bool in_loop = false;
};
using Writes = std::vector<Write>;

bool can_contend(const Use& use) { return use.kind == Use::Kind::write && (use.contended || use.updates); }

void summarise_writes(Writes& found, const Body& /*body*/, const Use& use, const Writes* callee) {
  const auto add = [&](Write write) {
    const auto same = std::ranges::find(found, write.offset, &Write::offset);
    if (same != found.end() && write.in_loop && !same->in_loop) *same = write;
    if (same == found.end() && found.size() < kMostWrites) found.push_back(write);
  };
  if (use.at.root_strides != 0) return;
  if (can_contend(use)) add({&use, use.at.from_root, use.in_loop});
  if (callee == nullptr) return;
  for (const Write& write : *callee)
    add({write.use, use.at.from_root + write.offset, use.in_loop || write.in_loop});
}

// A loop that sleeps, or waits for a signal, writes too seldom to be slowed.
bool waits_in_loop(const Body& body) {
  return std::ranges::any_of(body.calls, [](const CallSite& call) {
    return call.in_loop && is_listed("*cond*wait cnd_*wait sem_wait *sleep Sleep", call.callee);
  });
}

class ThreadWrites {
 public:
  ThreadWrites(const Program& program, CodeFindings& out)
      : out_(out), threads_(threads_of(program)), summaries_(program, summarise_writes) {}

  void gather(const Body& body) {
    if (body.core.access.cache_line == 0) return;
    for (const Use& use : body.uses) {
      if (use.kind == Use::Kind::thread_argument) check_slots_given(body, use);
      if (can_contend(use)) note(body, use, {&use, 0, use.in_loop});
      const bool passes_part =
          use.kind == Use::Kind::argument && (!use.at.holders.empty() || use.at.slot.varies);
      const Writes* inner = passes_part ? summaries_.of(use) : nullptr;
      if (inner == nullptr) continue;
      for (Write write : *inner) {
        write.in_loop |= use.in_loop;
        note(body, use, write);
      }
    }
  }

  void check_members() {
    for (const auto& [key, members] : records_) {
      for (auto first = members.begin(); first != members.end(); ++first) {
        for (auto second = std::next(first); second != members.end(); ++second) {
          if (check_pair(first->second, second->second)) break;
        }
      }
    }
  }

 private:
  // One member, and all that writes it.
  struct Written {
    const Body* body = nullptr;  // With `use`, the first write in a loop.
    const Use* use = nullptr;
    const Holder* holder = nullptr;
    const Thread* thread = nullptr;
    Bits offset;
    Bits size;
    std::set<const Thread*> threads;  // That write it in a loop.
    bool by_unknown_thread = false;
  };

  void note(const Body& body, const Use& use, const Write& write) {
    check_slots_indexed(body, use, write);
    if (threads_.empty()) return;
    // An optimiser keeps a plain variable in a register, and a lock may guard it.
    if (!write.use->contended && !(use.at.root == AddressRoot::global && write.use == &use)) return;
    for (const Holder& holder : use.at.holders) {
      const std::int64_t offset = use.at.offset + write.offset - holder.start;
      if (holder.record->system || holder.record->laid.is_union() || holder.member.empty() || offset < 0)
        continue;
      Written& written = records_[holder.record->laid.key][{offset, holder.member}];
      bool reached = false;
      for (const Thread& thread : threads_) {
        const auto found = thread.reaches.find(body.function.id);
        reached |= found != thread.reaches.end();
        // A plain variable counts only in the loop of the thread's own function.
        if (found == thread.reaches.end() || !(found->second || write.in_loop) ||
            (!write.use->contended && thread.entry->function.id != body.function.id))
          continue;
        if (written.threads.empty())
          written = {&body,
                     &use,
                     &holder,
                     &thread,
                     from_bytes(offset),
                     from_bytes(write.use->size),
                     {},
                     written.by_unknown_thread};
        written.threads.insert(&thread);
      }
      written.by_unknown_thread |= !reached;
    }
  }

  // Members that one thread writes both of gain nothing from lines of their own.
  bool check_pair(const Written& a, const Written& b) {
    if (a.threads.empty() || b.threads.empty() || a.by_unknown_thread || b.by_unknown_thread ||
        a.holder->member == b.holder->member || a.offset + a.size > b.offset ||
        std::ranges::any_of(a.threads, [&](const Thread* each) { return b.threads.contains(each); }))
      return false;
    if (a.use->at.is_variable() && b.use->at.is_variable() && a.use->at.name != b.use->at.name) return false;
    if (a.thread->entry->function.name == "main" && b.thread->entry->function.name == "main") return false;
    const LaidRecord& record = a.holder->record->laid;
    const Align line{a.body->core.access.cache_line};
    if (!can_share_line(a.offset + a.size, b.offset, record.align.value_or(Align{}), line)) return false;
    const auto evidence = [](const Written& each) {
      return text("the thread `{}` writes `{}` at {}", each.thread->entry->function.name, each.holder->member,
                  to_string(each.use->place));
    };
    out_.add(*b.body, *b.use, a.holder->record,
             {.code = kFalseSharing,
              .member = b.holder->member,
              .message = text("different threads keep writing `{}` at {} and `{}` at {}, which can share a "
                              "cache line of {} bytes",
                              a.holder->member, offset_text(a.offset), b.holder->member,
                              offset_text(b.offset), line.bytes()),
              .fix = text("align `{}` to {}", b.holder->member, line.bytes()),
              .marked = {{a.offset, a.size, "one thread"}, {b.offset, b.size, "another"}}},
             {evidence(a), evidence(b)});
    return true;
  }

  // `counts[thread_number]++`
  void check_slots_indexed(const Body& body, const Use& use, const Write& write) {
    const Slot& slot = use.at.slot;
    if (!slot.varies || slot.source == IndexSource::other || waits_in_loop(body)) return;
    if (slot.source == IndexSource::thread) {
      if (use.at.root == AddressRoot::local || !(write.in_loop || write.use->contended)) return;
    } else if (!write.in_loop || std::ranges::none_of(threads_, [&](const Thread& each) {
                 return each.several && each.entry->function.id == body.function.id;
               })) {
      return;
    }
    const std::int64_t from = use.at.offset - slot.start + write.offset;
    report_slots(body, use, from, from + static_cast<std::int64_t>(write.use->size),
                 "each thread writes its own element at " + to_string(use.place));
  }

  // `pthread_create(&thread, NULL, work, &slots[i])`
  void check_slots_given(const Body& body, const Use& use) {
    const Slot& slot = use.at.slot;
    const Writes* writes = slot.stride != 0 ? summaries_.of(use) : nullptr;
    const bool has_neighbour = std::ranges::any_of(body.uses, [&](const Use& other) {
      return other.kind == use.kind && other.callee.id == use.callee.id && other.at.same_root(use.at) &&
             other.at.offset + static_cast<std::int64_t>(slot.stride) == use.at.offset;
    });
    if (writes == nullptr || !((slot.varies && use.in_loop) || has_neighbour)) return;
    std::int64_t from = INT64_MAX;
    std::int64_t to = 0;
    const Use* first = nullptr;
    for (const Write& write : *writes) {
      if (!write.in_loop) continue;
      const std::int64_t offset = use.at.offset - slot.start + write.offset;
      from = std::min(from, offset);
      to = std::max(to, offset + static_cast<std::int64_t>(write.use->size));
      if (first == nullptr) first = write.use;
    }
    if (first == nullptr) return;
    report_slots(body, use, from, to,
                 text("each thread `{}` is given its own element at {}, and writes it at {}", use.callee.name,
                      to_string(use.place), to_string(first->place)));
  }

  // Each thread writes the bytes of its element from `from` up to `to`.
  void report_slots(const Body& body, const Use& use, std::int64_t from, std::int64_t to,
                    std::string evidence) {
    const Position& at = use.at;
    const Slot& slot = at.slot;
    const Align line{body.core.access.cache_line};
    if (from < 0 || to <= from || static_cast<std::uint64_t>(to) > slot.stride) return;
    const Align start = std::min(at.align, alignment_of(slot.stride | slot.start | at.record_strides));
    if (!can_share_line(from_bytes(to), from_bytes(slot.stride + from), start, line)) return;
    const RecordRef element = slot.element && !slot.element->system ? slot.element : nullptr;
    const Holder* holder = slot.holders != 0 && !element ? &at.holders[slot.holders - 1] : nullptr;
    const std::string array = slot.holders != 0 ? at.holders[slot.holders - 1].member : at.name;
    const bool is_named = slot.holders != 0 || (at.root != AddressRoot::result && !at.name.empty());
    Finding finding{
        .code = kFalseSharing,
        .member = holder != nullptr ? holder->member : "",
        .message = text("threads write neighbouring elements{}, which are {} apart and can share a cache "
                        "line of {} bytes",
                        is_named ? text(" of `{}`", array) : "", counted(slot.stride, "byte"), line.bytes()),
        .fix = text(
            "give each thread a struct that is aligned to {}; or, for a sum or a count, use a local variable",
            line.bytes())};
    const std::int64_t base = holder != nullptr ? slot.start - holder->start : 0;
    if (base >= 0) finding.marked = {{from_bytes(base + from), from_bytes(to - from), "written"}};
    out_.add(body, use, holder != nullptr ? holder->record : element, std::move(finding),
             {std::move(evidence)});
  }

  CodeFindings& out_;
  std::vector<Thread> threads_;
  Summaries<Writes> summaries_;
  std::map<RecordKey, std::map<std::pair<std::int64_t, std::string>, Written>> records_;
};

}  // namespace

void check_thread_writes(const Program& program, CodeFindings& out) {
  ThreadWrites rule(program, out);
  for (const auto& [id, body] : program) rule.gather(body);
  rule.check_members();
}

}  // namespace structlayout::lint
