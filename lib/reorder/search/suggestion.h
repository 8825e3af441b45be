// The best order for one record across its targets, with the engine's layouts before and after.
#pragma once

#include "reorder/search/advice.h"
#include "reorder/search/pins.h"

namespace structlayout::reorder {

// The record on one target.
struct Instance {
  layout::Engine* engine;
  RecordId id;
  const Target* target;

  const Record& record() const { return engine->unit().records[id]; }
};

// One record's search, in three parts so that the slow one needs no engine, and can run on any thread.
class Reordering {
 public:
  Reordering(std::vector<Instance> instances, PinRules rules);
  void search(std::uint64_t steps);
  void tidy(std::uint64_t steps);
  // Holds the result against the engine, and drops an order that does not bear out.
  void confirm();
  std::uint64_t saving() const { return solution_.saving; }
  Suggestion suggestion() const;

 private:
  void add_lane(const Instance& instance, const std::vector<std::size_t>& places, PinRules& rules);
  std::vector<std::string> joined_bit_fields(const std::vector<std::size_t>& order) const;
  std::vector<std::size_t> indices() const;
  Record reordered(std::size_t lane, const std::vector<std::size_t>& order) const;

  std::vector<Instance> instances_;
  std::vector<std::shared_ptr<const layout::Abi>> abis_;  // By lane.
  std::vector<FieldRef> fields_;                          // Of all targets together.
  std::vector<std::vector<std::size_t>> places_;          // By lane and field: its index in fields_.
  std::vector<Pin> pins_;
  std::vector<LineRequest> wishes_;
  SearchProblem puzzle_;
  Solution solution_;
  bool exact_ = true;  // The puzzle holds all that decides the size.
};

// For `show`: the bytes that a search saves, with no regard to the code that uses the record.
std::uint64_t quick_saving(const Instance& instance, std::uint64_t steps);

}  // namespace structlayout::reorder
