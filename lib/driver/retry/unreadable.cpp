#include "driver/retry/unreadable.h"

#include <algorithm>
#include <set>

#include "support/format.h"
#include "support/strings.h"

namespace structlayout::driver {
namespace {

constexpr std::size_t kMostCauses = 3;

struct Cause {
  std::vector<Failure> examples;  // Of the first input, on each target.
  std::set<std::size_t> inputs;
};

// The commonest first.
std::vector<Cause> causes_of(const std::vector<Failure>& failures) {
  std::vector<Cause> causes;
  std::map<std::string, std::size_t> known;
  for (const Failure& failure : failures) {
    const Diagnostic& error = frontend::first_error(failure.diagnostics);
    const auto [at, added] =
        known.try_emplace(error.message.substr(0, error.message.find(" (included from")), causes.size());
    Cause& cause = added ? causes.emplace_back() : causes[at->second];
    if (added || cause.examples.front().input == failure.input)
      cause.examples.push_back({failure.input, failure.target, {error}});
    cause.inputs.insert(failure.input);
  }
  std::ranges::stable_sort(causes, std::greater(), [](const Cause& cause) { return cause.inputs.size(); });
  return causes;
}

// Where the missing header is one of the inputs, the folder to pass is known. Otherwise a build may know it,
// or may not have made the header yet.
void advise_on_missing_header(const Request& request, const Plan& plan, Diagnostic& error) {
  const std::vector<std::string_view> parts = split(error.message, '\'');
  if (error.code != "missing-include" || parts.size() < 3) return;
  const std::string ending = text("/{}", parts[1]);
  for (const Input& input : plan.inputs) {
    if (!("/" + input.path).ends_with(ending)) continue;
    const std::size_t length = input.path.size();
    error.next_step =
        "pass -I " + (length > ending.size() ? input.path.substr(0, length - ending.size()) : ".");
    return;
  }
  error.next_step = request.build_folders.empty()
                        ? "use -p BUILD_DIR to take your build's folders, or " + error.next_step
                        : "if the build generates it, build the project first; otherwise " + error.next_step;
}

const char* step_for_unreadable(const Request& request, bool some_read) {
  if (!some_read) {
    return request.build_folders.empty()
               ? "pass the flags that they are built with, or -p BUILD_DIR"
               : "fix the first error above; flags that the build lacks go after --";
  }
  if (request.must_read.empty())
    return "--skip-unreadable goes on without them, and --exclude leaves out files that are for another "
           "platform";
  return "fix them, or remove them from the lock with `structlayout check --update --skip-unreadable`";
}

std::vector<std::string> paths_of(const Plan& plan, const std::vector<Failure>& failures) {
  std::set<std::string> paths;
  for (const Failure& failure : failures) paths.insert(plan.inputs[failure.input].path);
  return {paths.begin(), paths.end()};
}

std::vector<Failure> commonest(const std::vector<Failure>& failures) {
  std::vector<Cause> causes = causes_of(failures);
  causes.resize(std::min(causes.size(), kMostCauses));
  std::vector<Failure> shown;
  for (Cause& cause : causes) {
    for (Failure& example : cause.examples) {
      if (cause.inputs.size() > 1)
        append(example.diagnostics.front().message, " (this stops {} inputs)", cause.inputs.size());
      shown.push_back(std::move(example));
    }
  }
  return shown;
}

Diagnostic skipped_note(const Plan& plan, const std::vector<Failure>& skipped) {
  const std::vector<std::string> paths = paths_of(plan, skipped);
  const Diagnostic reason = commonest(skipped).front().diagnostics.front();
  return gap_message("skipped-unreadable", {},
                     text("skipped {} of {} as unreadable: {}", paths.size(),
                          counted(plan.inputs.size(), "input"), abridged(paths)),
                     text("the commonest cause is at {}: {}", to_string(reason.place), reason.message),
                     {.allowed = true});
}

}  // namespace

Unreadable judge_failures(const Request& request, const Plan& plan, std::vector<Failure> failures) {
  for (Failure& failure : failures) {
    for (Diagnostic& diagnostic : failure.diagnostics) advise_on_missing_header(request, plan, diagnostic);
  }
  const bool some_read = paths_of(plan, failures).size() < plan.inputs.size();
  std::set<std::optional<FileId>> needed;
  for (const std::string& path : request.must_read) needed.insert(file_id(path));
  const auto stops = [&](const Failure& failure) {
    return !request.skip_unreadable || !some_read ||
           needed.contains(file_id(plan.inputs[failure.input].path));
  };
  const auto rest = std::ranges::stable_partition(failures, stops);
  const std::vector<Failure> skipped(rest.begin(), rest.end());
  failures.erase(rest.begin(), rest.end());

  const std::vector<std::string> stopped = paths_of(plan, failures);
  Unreadable made{stopped.size() > kMostCauses ? commonest(failures) : std::move(failures),
                  paths_of(plan, skipped)};
  if (!skipped.empty()) made.messages.push_back({.diagnostics = {skipped_note(plan, skipped)}});
  if (stopped.empty() || plan.inputs.size() == 1) return made;
  made.messages.push_back({.diagnostics = {{Severity::note,
                                            "unreadable",
                                            {},
                                            text("{} of {} cannot be read: {}", stopped.size(),
                                                 counted(plan.inputs.size(), "input"), abridged(stopped)),
                                            step_for_unreadable(request, some_read)}}});
  return made;
}

}  // namespace structlayout::driver
