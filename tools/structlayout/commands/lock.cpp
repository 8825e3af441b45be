#include "command.h"
#include "console.h"
#include "gate_options.h"
#include "input_options.h"
#include "model/format.h"

namespace structlayout {
namespace {

class LockCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options);
    policy_.declare(options);
    options.push_back({"-o,--output", &file_, "The lock; structlayout.lock by default", "FILE"});
    options.push_back(color_option(color_));
  }

  Exit run(const std::vector<std::string>& flags) override {
    OpenLock lock{input_.request(flags)};
    policy_.apply(lock);
    lock.snapshot = take_snapshot(lock.request, show_progress);
    print_messages(lock.snapshot.diagnostics, color_);
    if (has_errors(lock.snapshot.diagnostics)) return exit_code(lock.snapshot.diagnostics);
    const Snapshot& taken = lock.snapshot;
    const std::string done =
        text("locked {} from {} on {}", counted(taken.declaration_count(), "declaration"),
             counted(taken.headers.size(), "header"), counted(taken.surfaces.size(), "target"));
    save_lock(file_, std::move(lock));
    print_messages(
        {{Severity::note, "locked", {file_}, done, "commit it, and run `structlayout check` in CI"}}, color_);
    return Exit::done;
  }

 private:
  InputOptions input_;
  PolicyOptions policy_;
  std::string file_ = kDefaultLock;
  std::string color_ = "auto";
};

}  // namespace

std::unique_ptr<Command> make_lock() { return std::make_unique<LockCommand>(); }

}  // namespace structlayout
