#include "analysis/listings.h"
#include "command.h"
#include "console.h"
#include "delivery.h"
#include "input_options.h"
#include "report/layouts.h"

namespace structlayout {
namespace {

class Asserts final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options);
    delivery_.declare(options);
  }

  Exit run(const std::vector<std::string>& flags) override {
    Analysis analysis(input_.request(flags), show_progress);
    const LayoutsReport report{.listings = list_records(analysis, {.nested = Viewer::Nested::open}),
                               .diagnostics = analysis.diagnostics()};
    return delivery_.send(report, report.diagnostics);
  }

 private:
  InputOptions input_;
  Delivery<LayoutsReport> delivery_{{"text", write_asserts}};
};

}  // namespace

std::unique_ptr<Command> make_asserts() { return std::make_unique<Asserts>(); }

}  // namespace structlayout
