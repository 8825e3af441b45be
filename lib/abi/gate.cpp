#include "abi/gate.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <utility>

#include "abi/comparison.h"
#include "abi/diff/acceptance.h"
#include "abi/git/revision.h"
#include "abi/library/library.h"
#include "abi/moved_paths.h"
#include "abi/two_trees.h"
#include "driver/plan/binary_plan.h"
#include "project/build.h"
#include "support/files.h"
#include "support/format.h"
#include "support/fs.h"
#include "support/strings.h"
#include "toolchain/targets/targets.h"

namespace structlayout::abi {
namespace {

void add_words(const std::vector<std::string>& given, std::vector<std::string>& kept) {
  std::ranges::copy_if(given, std::back_inserter(kept),
                       [&](const std::string& word) { return std::ranges::count(kept, word) == 0; });
}

void add_rules(const GateRules& rules, OpenLock& lock) {
  add_words(rules.policy.extensible, lock.policy.extensible);
  add_words(rules.policy.ignored, lock.policy.ignored);
  lock.fail_on = rules.fail_on.value_or(lock.fail_on);
}

void require_compiler(const OpenLock& lock, const std::string& path, const driver::Request& request) {
  if (lock.asked_compiler.empty() || request.named) return;
  throw Error("lock", {path},
              text("the lock was made by asking the compiler '{}', and a lock never runs a program",
                   lock.asked_compiler),
              "name it again with --compiler");
}

// What the command line leaves open is taken from the lock, so that both sides are read alike.
void fill_from_lock(const driver::Request& locked, driver::Request& request) {
  if (request.targets.empty() && request.arch.empty() && !request.compiler) {
    request.targets = locked.targets;
    request.compiler = locked.compiler;
  }
  if (!request.packs.front()) request.packs = locked.packs;
  if (request.records.empty()) request.records = locked.records;
  if (request.configurations.empty() &&
      (request.build_folders.empty() || std::ranges::any_of(request.build_folders, project::is_project_file)))
    request.configurations = locked.configurations;
  if (request.build_folders.empty()) request.build_folders = locked.build_folders;
  add_words(locked.allowed_gaps, request.allowed_gaps);
  request.list_system |= locked.list_system;
  request.skip_unreadable |= locked.skip_unreadable;
  request.flags.insert(request.flags.begin(), locked.flags.begin(), locked.flags.end());
  request.target_flags.insert(request.target_flags.begin(), locked.target_flags.begin(),
                              locked.target_flags.end());
  request.excludes.insert(request.excludes.end(), locked.excludes.begin(), locked.excludes.end());
}

void keep_targets(const driver::Request& request, Snapshot& snapshot) {
  if (request.targets.empty()) return;
  std::vector<Surface> kept;
  for (const std::string& name : request.targets) {
    const auto found = std::ranges::find(
        snapshot.surfaces,
        toolchain::target_if_known(name) ? toolchain::resolve_target(name, request.compiler).name : name,
        &Surface::target);
    if (found == snapshot.surfaces.end())
      throw usage_error(text("the lock has no ABI for {}", name),
                        "give --target only targets that the lock has");
    kept.push_back(*found);
  }
  snapshot.surfaces = std::move(kept);
}

// Headers are read for the target of the binary on the other side.
void take_target_of_binary(driver::Request& request) {
  if (!request.targets.empty() || request.named || !request.build_folders.empty() ||
      std::ranges::all_of(request.inputs, driver::names_a_binary))
    return;
  for (const std::string& input : request.inputs) {
    if (!driver::names_a_binary(input)) continue;
    const Target target = driver::target_of_binary(input, request);
    request.targets = {target.name};
    if (!request.compiler) request.compiler = target.compiler;
  }
}

// Locking again must not loosen or tighten the gate unasked.
void keep_policy(const std::string& path, OpenLock& lock, Diagnostics& messages) {
  if (!fs::is_regular_file(path) || fs::is_empty(path) || !is_lock(path)) return;
  try {
    const LockSettings old = parse_lock(read_file(path, limits::kLockBytes), path).settings;
    add_rules({old.policy, old.fail_on}, lock);
    lock.accepted = old.accepted;
    if (old.policy.extensible.empty() && old.policy.ignored.empty() && old.fail_on == FailOn::breaking)
      return;
    messages.push_back(
        {Severity::note,
         "policy-kept",
         {path},
         "the --extensible, --ignore and --fail-on of the lock are kept",
         "to drop such an option, edit the lock, or delete the lock and run `structlayout lock` again"});
  } catch (const Error& error) {
    messages.push_back({Severity::warning,
                        "policy-lost",
                        {path},
                        "no policy is kept, since " + error.diagnostic.message,
                        "pass the old lock's --extensible, --ignore and --fail-on again"});
  }
}

// A lock that fails may do so because our layout rules have been corrected since it was written.
void note_other_revision(const std::string& path, const Snapshot& locked, const Snapshot& now,
                         Diagnostics& out) {
  if (locked.revision == now.revision) return;
  const bool later = locked.revision > now.revision;
  out.push_back({Severity::note,
                 "other-revision",
                 {path},
                 text("{} structlayout, with other layout rules or predefined macros, wrote the lock",
                      later ? "a later" : "an earlier"),
                 text("if no header was edited, the other rules are the cause: {}",
                      later ? "upgrade structlayout" : "run `structlayout check --update`")});
}

// The last step of each comparison. `check` is as for ask_questions().
Findings concluded(Findings found, const OpenLock& rules, const std::vector<std::string>& allowed_gaps,
                   const std::string& check = {}) {
  allow_gaps(found.diagnostics, allowed_gaps);
  settle_gaps(found.diagnostics, CommandKind::promises_absence);
  found.failed = !found.accepted && any_at(found.changes, rules.fail_on);
  if (!found.accepted) ask_questions(found.changes, check);
  return found;
}

void add_changes(const Changes& more, Findings& found) {
  if (more.empty() || has_failures(found.diagnostics)) return;
  found.changes.insert(found.changes.end(), more.begin(), more.end());
  found.changes = merged(std::move(found.changes));
}

// What the new lock has accepted since the old one.
void note_acceptances(const OpenLock& before, const OpenLock& after, const std::string& path,
                      Diagnostics& out) {
  for (const Acceptance& each : after.accepted) {
    if (std::ranges::count(before.accepted, each) == 0)
      out.push_back(
          {Severity::note, "accepted", {path}, text("{} was accepted: {}", each.name, each.reason)});
  }
}

// For the commands that the messages suggest. `builds` are the folders of -p.
std::string check_command(const std::string& lock, const std::vector<std::string>& builds) {
  std::string command = "structlayout check" + (lock == kDefaultLock ? "" : ' ' + shell_word(lock));
  for (const std::string& build : builds) append(command, " -p {}", shell_word(build));
  return command;
}

void warn_of_additions(const std::string& check, const std::string& path, Findings& found) {
  std::vector<std::string> names;
  for (const Change& change : found.changes) {
    if (change.is_addition()) names.push_back(change.key);
  }
  if (names.empty()) return;
  const bool has_breaks = std::ranges::count(found.changes, Impact::breaking, &Change::impact) != 0;
  found.diagnostics.push_back(
      {Severity::warning,
       "not-locked",
       {path},
       text("the lock lacks {}, so a later change to {} would pass", abridged(names),
            names.size() == 1 ? "it" : "them"),
       has_breaks ? text("settle the breaking changes first, since `{} --update` also accepts those", check)
                  : text("run `{} --update`; --fail-on=any makes this an error", check)});
}

// The files of the libraries that are to be read again.
std::vector<std::string> library_files(const Snapshot& locked) {
  std::vector<std::string> files;
  for (const Library& library : locked.libraries) add_words({library.file}, files);
  return files;
}

// Takes the changes that --accept names into the lock's own snapshot.
void accept_named(const CheckRequest& check, const Snapshot& now, const Changes& changes, OpenLock& lock) {
  std::vector<std::string> unmatched;
  const std::set<std::string> keys =
      keys_named_by(check.accepted, changes, lock.snapshot.surfaces, unmatched);
  for (const std::string& glob : unmatched) {
    if (std::ranges::count(lock.policy.ignored, glob) == 0)
      throw usage_error(text("--accept={} matches no change", glob),
                        "run `structlayout check` to see the changes and their names");
  }
  Snapshot& locked = lock.snapshot;
  accept_changes(locked.surfaces, in_format_of(now, locked), keys, lock.policy);
  accept_into(locked.libraries, now.libraries,
              [&](const std::string& subject) { return keys.contains(subject); });
  std::erase_if(locked.headers, [&](const std::string& header) { return keys.contains(header); });
}

const char* mismatch_text(const Snapshot& now) {
  if (now.source == ReadFrom::binary) return "the binary no longer matches the lock";
  return now.libraries.empty() ? "the headers no longer match the lock"
                               : "the headers or the library no longer match the lock";
}

void check_usage(const CheckRequest& check) {
  if (!check.accepted.empty() && check.update)
    throw usage_error("--update accepts every change, so --accept cannot limit it", "pass only one of them");
  if (!check.accepted.empty() && trimmed(check.reason).empty())
    throw usage_error("--accept needs a reason, which the lock keeps", "add --reason='why this is safe'");
  if (!check.reason.empty() && check.accepted.empty() && !check.update)
    throw usage_error("--reason explains an accepted change", "add --accept=NAME or --update");
}

// The lock keeps the name of its own build folder, whichever folder this run has read.
void rewrite_lock(const CheckRequest& check, OpenLock lock, const std::vector<std::string>& builds) {
  for (const std::string& name : check.update ? std::vector<std::string>{"*"} : check.accepted) {
    if (!check.reason.empty()) lock.accepted.push_back({name, check.reason});
  }
  if (builds.size() == lock.request.build_folders.size()) move_builds(lock, builds);
  // The next target to go must not pass unseen.
  std::erase_if(lock.request.allowed_gaps,
                [](const std::string& gap) { return gap.starts_with(kTargetLost); });
  save_lock(check.lock, std::move(lock));
}

// `files` are those of --library, for the sides that are not locks.
void add_libraries_of_sides(std::vector<std::string> files, const driver::Request& request,
                            const std::array<bool, 2>& is_locked, std::array<Snapshot, 2>& sides) {
  if (!files.empty() && std::ssize(files) != std::ranges::count(is_locked, false))
    throw usage_error("`diff` takes --library once for each side that is not a lock",
                      "name the old library, then the new one");
  std::size_t next = 0;
  for (const std::size_t side : {0, 1}) {
    driver::Request own = request;
    if (request.inputs.size() == 2) own.inputs = {request.inputs[side]};
    if (!is_locked.at(side))
      add_libraries(files.empty() ? files : std::vector{files[next++]}, own, sides.at(side));
  }
}

Findings compare_lock_since(const std::string& revision, const driver::Request& request,
                            const GateRules& rules) {
  const std::string& path = request.inputs.front();
  if (request.inputs.size() != 1 || !rules.libraries.empty())
    throw usage_error("with --since, a lock is compared only with its own old version",
                      "name only the lock, with no other input and no --library");
  OpenLock now = open_lock(path);
  OpenLock then = lock_at(revision, path);
  keep_targets(request, now.snapshot);
  keep_targets(request, then.snapshot);
  add_rules(rules, then);
  Findings found = compare_snapshots(then.snapshot, now.snapshot, then.policy, NewTargets::skipped);
  found.input = path;
  add_changes(lost_headers(then.snapshot, now.snapshot), found);
  note_acceptances(then, now, path, found.diagnostics);
  return concluded(std::move(found), then, request.allowed_gaps);
}

}  // namespace

Diagnostics make_lock_file(const std::string& path, driver::Request request,
                           const std::vector<Flag>& kept_flags, const GateRules& rules,
                           const driver::Progress& progress) {
  OpenLock lock{std::move(request)};
  lock.snapshot = take_snapshot(lock.request, progress);
  add_libraries(rules.libraries, lock.request, lock.snapshot);
  const Snapshot& taken = lock.snapshot;
  Diagnostics messages = taken.diagnostics;
  settle_gaps(messages, CommandKind::promises_absence);
  if (has_errors(messages)) return messages;

  lock.request.flags = kept_flags;
  keep_policy(path, lock, messages);
  add_rules(rules, lock);
  check_globs(lock.policy, {&taken}, messages);
  std::size_t exports = 0;
  for (const Library& library : taken.libraries) exports += library.symbols.size();
  const std::string done =
      text("locked {} from {} on {}{}", counted(taken.declaration_count(), "declaration"),
           counted(taken.headers.size(), taken.source == ReadFrom::binary ? "file" : "header"),
           counted(taken.surfaces.size(), "target"),
           taken.libraries.empty() ? "" : ", and " + counted(exports, "exported symbol"));
  try {
    save_lock(path, std::move(lock));
    messages.push_back({Severity::note,
                        "locked",
                        {path},
                        done,
                        text("commit it, and run `{}` in CI", check_command(path, {}))});
  } catch (const Error& error) {
    messages.push_back(error.diagnostic);
  }
  return messages;
}

Findings check_lock(const CheckRequest& check, const GateRules& rules, const driver::Progress& progress) {
  check_usage(check);
  OpenLock lock = open_lock(check.lock);
  add_rules(rules, lock);
  add_words(check.allowed_gaps, lock.request.allowed_gaps);
  lock.request.skip_unreadable |= check.skip_unreadable;
  lock.request.named = check.named;
  require_compiler(lock, check.lock, lock.request);
  const std::vector<std::string> builds = lock.request.build_folders;
  if (!check.build_folders.empty()) move_builds(lock, check.build_folders);
  const Diagnostics moved = follow_versions(lock);

  driver::Request request = lock.request;
  if (!check.skip_unreadable) request.must_read = lock.snapshot.headers;
  request.threads = check.threads;
  request.editing = check.editing;
  request.flags.insert(request.flags.end(), check.flags.begin(), check.flags.end());
  Snapshot now = take_snapshot(request, progress);
  add_libraries(rules.libraries.empty() ? library_files(lock.snapshot) : rules.libraries, request, now);
  now.diagnostics.insert(now.diagnostics.begin(), moved.begin(), moved.end());
  if (!rules.libraries.empty() && lock.snapshot.libraries.empty() && !check.update)
    throw usage_error("the lock holds no library to compare with",
                      "to add this library to the lock, pass --update too");

  const std::string command = check_command(check.lock, check.build_folders);
  const auto compared = [&] {
    Findings found = compare_snapshots(lock.snapshot, now, lock.policy,
                                       check.update ? NewTargets::skipped : NewTargets::refused);
    found.input = check.lock;
    add_changes(lost_headers(lock.snapshot, now), found);
    allow_gaps(found.diagnostics, request.allowed_gaps);
    settle_gaps(found.diagnostics, CommandKind::promises_absence);
    return found;
  };
  Findings found = compared();
  if (has_errors(found.diagnostics)) return concluded(std::move(found), lock, {}, command);
  if (check.update) {
    found.accepted = true;
    std::erase_if(found.diagnostics, [](const Diagnostic& each) { return each.code == "old-lock"; });
    found.diagnostics.push_back({Severity::note, "locked", {check.lock}, "the lock now matches the headers"});
    lock.snapshot = std::move(now);
    rewrite_lock(check, std::move(lock), builds);
    return found;
  }
  if (!check.accepted.empty()) {
    accept_named(check, now, found.changes, lock);
    rewrite_lock(check, lock, builds);
    found = compared();
    found.diagnostics.push_back({Severity::note,
                                 "accepted",
                                 {check.lock},
                                 text("the lock now holds the changes to {}", abridged(check.accepted))});
  }
  warn_of_additions(command, check.lock, found);
  found = concluded(std::move(found), lock, {}, command);
  if (!found.failed) return found;
  found.diagnostics.push_back({Severity::note,
                               "differs",
                               {check.lock},
                               mismatch_text(now),
                               text("if the changes are intended, run `{} --update`; to accept only one, "
                                    "pass `--accept=NAME --reason=TEXT` instead",
                                    command)});
  note_other_revision(check.lock, lock.snapshot, now, found.diagnostics);
  return found;
}

Findings compare_inputs(driver::Request request, const GateRules& rules, const driver::Progress& progress) {
  const driver::Request given = request;
  if (given.inputs.size() != 2)
    throw usage_error(
        "`diff` takes OLD and NEW",
        "name two headers, folders, binaries or locks; to compare with a git revision, pass --since=GIT_REF");
  const std::array<bool, 2> is_locked{is_lock(given.inputs[0]), is_lock(given.inputs[1])};
  std::array<Snapshot, 2> sides;
  std::array<OpenLock, 2> locks;
  for (const std::size_t side : {1, 0}) {
    if (!is_locked.at(side)) continue;
    OpenLock& lock = locks.at(side) = open_lock(given.inputs[side]);
    sides.at(side) = std::move(lock.snapshot);
    if (!is_locked.at(1 - side)) require_compiler(lock, given.inputs[side], given);
    keep_targets(given, sides.at(side));
    fill_from_lock(lock.request, request);
  }
  take_target_of_binary(request);
  for (const std::size_t side : {0, 1}) {
    if (!is_locked.at(side))
      sides.at(side) = read_side(given.inputs[side], given.inputs[1 - side], request, progress);
  }
  add_libraries_of_sides(rules.libraries, request, is_locked, sides);

  OpenLock& ruling = locks.at(is_locked[0] ? 0 : 1);  // Of two locks, the old one's policy holds.
  add_rules(rules, ruling);
  Findings found = compare_snapshots(sides[0], sides[1], ruling.policy, NewTargets::refused);
  found.input = given.inputs[1];
  if (is_locked[0]) note_acceptances(locks[0], locks[1], given.inputs[1], found.diagnostics);
  found = concluded(std::move(found), ruling, request.allowed_gaps);
  if (!found.failed) return found;
  const std::size_t locked = sides[0].revision == kRulesRevision ? 1 : 0;
  note_other_revision(given.inputs[locked], sides.at(locked), sides.at(1 - locked), found.diagnostics);
  return found;
}

Findings compare_since(const std::string& revision, const driver::Request& request, const GateRules& rules,
                       const driver::Progress& progress) {
  if (request.inputs.empty()) throw usage_error("no input was given", "name a header, a folder or a lock");
  if (std::ranges::any_of(request.inputs, is_lock)) return compare_lock_since(revision, request, rules);
  driver::refuse_binaries(request.inputs, "is a build product, so git has no old version of it",
                          "build the old revision too, and give both binaries to `structlayout diff`");
  std::array<Snapshot, 2> sides{Snapshot(), take_snapshot(request, progress)};
  if (!has_failures(sides[1].diagnostics)) sides[0] = snapshot_at(revision, request, sides[1], progress);
  add_libraries_of_sides(rules.libraries, request, {}, sides);
  OpenLock lock;
  add_rules(rules, lock);
  Findings found = compare_snapshots(sides[0], sides[1], lock.policy, NewTargets::refused);
  found.input = request.inputs.front();
  return concluded(std::move(found), lock, request.allowed_gaps);
}

}  // namespace structlayout::abi
