// The engine: declarations and a dialect in, layouts out. It reads no file and knows nothing of Clang's
// code. Answers are worked out on first use and kept, so one Engine belongs to one thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "layout/abi.h"
#include "layout/layout.h"
#include "model/unit.h"

namespace structlayout::layout {

// A record's members, ready to be placed in any order.
struct Parts {
  Frame frame;
  std::vector<Member> members;
  std::vector<std::uint32_t> fields;  // The field that each member stands for.
  bool spares_non_pod = false;        // The class is packed, but the frame is not: each other member is.
};

// Every function throws an Error for a record that is too large, too deep or not modelled.
class Engine {
 public:
  struct Mode {
    bool explain = true;  // Work out the holes and their causes.
    RuleSet off;          // Of the dialect's rules, under which the unit was parsed, those to switch off.
  };

  // `unit` must outlive the engine.
  Engine(const Unit& unit, const Dialect& dialect, Mode mode);
  Engine(const Unit& unit, const Dialect& dialect) : Engine(unit, dialect, Mode{}) {}

  const Unit& unit() const { return unit_; }
  const Dialect& dialect() const { return dialect_; }
  const Abi& abi() const { return *abi_; }
  // The same as abi(), but it changes nothing in the engine, so another thread can use it.
  std::shared_ptr<const Abi> detached_abi() const;
  Switches& rules() { return *rules_; }

  const WorkingLayout& layout(RecordId id);
  // The rules that the record's layout rests on. Switching off any other leaves it as it is.
  RuleSet rules_behind(RecordId id);
  const Shape& shape(TypeId id);
  std::int64_t value(const Constant& constant);

  // The layout of a variant of one of the unit's records, such as another order of its fields.
  WorkingLayout lay_out(const Record& record);
  Parts parts(const Record& record);

  // What _Alignof gives for the record's name. An aligned typedef of an untagged record has its own.
  Align named_align(const Record& record, const WorkingLayout& layout);

 private:
  class Descent;

  struct Kept {
    Shape shape;
    RuleSet rules;
    unsigned depth = 0;                     // How many types nest within it.
    std::unique_ptr<WorkingLayout> layout;  // Of a record.
  };

  const Kept& worked_out(TypeId id);
  WorkingLayout lay_out(const Record& record, Shape& shape);
  void explain(const Record& record, WorkingLayout& layout);
  Shape make_shape(const Type& type, Kept& kept);
  TypeId as_taken(TypeId id);
  Shape make_enum(const Enum& declared);
  Member make_member(const Field& field);
  bool is_present(const Field& field);
  std::vector<Requested> requested(const AlignRequests& requests);
  void count_nested_padding(const Record& record, WorkingLayout& outer);
  std::int64_t measure(const Expr& expr);
  Align member_alignment(const Expr& expr, const Placement& placed);

  const Unit& unit_;
  Dialect dialect_;
  Mode mode_;
  std::unique_ptr<Switches> rules_;
  std::unique_ptr<Abi> abi_;
  // Maps, so that an engine which is asked little costs little.
  std::unordered_map<TypeId, Kept> types_;
  std::unordered_map<TypeId, Diagnostic> refused_;
  std::unordered_map<std::size_t, std::pair<std::int64_t, RuleSet>> values_;
  unsigned depth_ = 0;    // Of the calls under way.
  unsigned deepest_ = 0;  // The greatest depth that the current type has met.
};

}  // namespace structlayout::layout
