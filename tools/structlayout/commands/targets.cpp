#include "report/targets.h"

#include "delivery.h"

namespace structlayout {
namespace {

class Targets final : public Command {
 public:
  void declare(Options& options) override { delivery_.declare(options); }
  Exit run(const std::vector<std::string>& /*flags*/) override {
    return delivery_.send({known_targets()}, {});
  }

 private:
  Delivery<TargetsReport> delivery_{{"text", write_targets_text}, {"json", write_targets_json}};
};

}  // namespace

std::unique_ptr<Command> make_targets() { return std::make_unique<Targets>(); }

}  // namespace structlayout
