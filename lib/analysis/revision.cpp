#include "analysis/revision.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <filesystem>

#include "model/files.h"
#include "model/format.h"

namespace structlayout {
namespace {

namespace fs = std::filesystem;

class Checkout {
 public:
  Checkout() : scratch_((fs::temp_directory_path() / "structlayout-XXXXXX").string()) {
    if (mkdtemp(scratch_.data()) == nullptr)
      throw Error("file", {scratch_}, "cannot make a temporary folder", "check TMPDIR");
    copy_ = fs::canonical(scratch_) / "tree";
  }
  Checkout(const Checkout&) = delete;
  Checkout& operator=(const Checkout&) = delete;
  ~Checkout() {
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);
  }

  // `near` is any path in the work tree.
  void fill(const std::string& revision, const fs::path& near) {
    root_ = fs::is_directory(near) ? near : fs::absolute(near).parent_path();
    root_ = git({"rev-parse", "--show-toplevel"}, "--since needs the inputs to be in a git work tree");
    const std::string tree = git({"rev-parse", "--verify", "--end-of-options", revision + "^{tree}"},
                                 text("git knows no revision '{}'", revision));
    git({"read-tree", "--no-sparse-checkout", tree}, "git cannot read that revision");
    git({"checkout-index", "--all", "--prefix=" + copy_.string() + "/"},
        "git cannot write out that revision");
  }

  // Empty for a path outside the work tree, or one that the revision does not have.
  std::string then(const std::string& path) const {
    const fs::path inner = fs::weakly_canonical(fs::absolute(path)).lexically_relative(root_);
    const fs::path old = (copy_ / inner).lexically_normal();
    return !inner.string().starts_with("..") && fs::exists(old) ? old.string() : "";
  }

  std::string now(const std::string& path) const {
    return path.starts_with(copy_.string()) ? (root_ / fs::path(path).lexically_relative(copy_))
                                                  .lexically_proximate(fs::current_path())
                                                  .string()
                                            : path;
  }

 private:
  // Runs git with no shell, and returns its first line.
  std::string git(std::vector<std::string> words, const std::string& failure) const {
    words.insert(words.begin(),
                 {"env", "GIT_INDEX_FILE=" + scratch_ + "/index", "git", "-C", root_.string()});
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const std::array<std::string, 2> logs{scratch_ + "/out", scratch_ + "/err"};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, logs[0].c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, logs[1].c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ) == 0)
      waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    const std::string said = read_file(logs.at(status == 0 ? 0 : 1));
    const std::string line = said.substr(0, said.find('\n'));
    if (status != 0)
      throw Error("git", {}, text("{} ({})", failure, line),
                  "check the revision; in CI, fetch enough history to hold it");
    return line;
  }

  std::string scratch_;
  fs::path root_;
  fs::path copy_;
};

}  // namespace

Snapshot snapshot_at(const std::string& revision, Request request, const Analysis::Progress& progress) {
  if (request.inputs.empty()) throw usage_error("no input was given", "name a header or a folder");
  Checkout checkout;
  checkout.fill(revision, request.inputs.front());
  for (std::string& input : request.inputs) input = checkout.then(input);
  std::erase(request.inputs, "");
  if (request.inputs.empty())
    throw Error("git", {}, text("none of the inputs exists at {}", revision),
                "name a later revision, or other inputs");
  // What git does not hold, such as generated headers, is taken as it is today.
  request.relocate = [&](const std::string& path) {
    const std::string old = checkout.then(path);
    return old.empty() || (fs::is_directory(old) && fs::is_empty(old)) ? path : old;
  };
  Snapshot snapshot = take_snapshot(request, progress);
  for (Diagnostic& diagnostic : snapshot.diagnostics) {
    diagnostic.place.file = checkout.now(diagnostic.place.file);
    diagnostic.message += text(" (at {})", revision);
  }
  for (Surface& surface : snapshot.surfaces) {
    for (Declaration& declaration : surface.declarations)
      declaration.place = {checkout.now(declaration.place.file)};
  }
  return snapshot;
}

}  // namespace structlayout
