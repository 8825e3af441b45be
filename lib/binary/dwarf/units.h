// The units that one reader has open: references between them, and the names and places of their entries.
#pragma once

#include <deque>
#include <functional>

#include "binary/dwarf/entries.h"
#include "binary/graph/graph.h"

namespace structlayout::binary::dwarf {

enum class SourceLanguage : std::uint8_t { c, cxx, rust, go, fortran, assembly, other };

struct OpenUnit {
  Entries entries;
  const OpenUnit* skeleton = nullptr;  // Of a split unit.
  SourceLanguage language = SourceLanguage::cxx;
  bool states_alignments = false;
  bool by_gcc = false;
  bool by_iar = false;
  std::uint32_t own_file = 0;  // In the graph, if the unit is a header's, as armcc writes one for each.
  std::string_view folder;
  std::uint32_t name = 0;  // In the graph.
  std::optional<std::vector<Landmark>> landmarks;
  std::vector<Landmark> nested;  // Those of the landmarks that have a scope. In C they are few.
  std::optional<std::pair<std::uint32_t, std::size_t>> files;  // The first in the graph, and how many.

  bool is_skeleton() const {
    return !entries.header().file->is_split() && entries.root().has(At::split_name);
  }
  // Whether a type's name includes the namespaces and records around it.
  bool has_scopes() const { return language == SourceLanguage::cxx || language == SourceLanguage::rust; }
  RecordLanguage record_language() const;
  // Whether it was built with -g1 or -gline-tables-only, where each function looks like `void f()`.
  bool lacks_types() const;
  const std::string& path() const { return entries.header().file->path(); }
};

struct Ref {
  OpenUnit* unit = nullptr;
  const char* at = nullptr;
};

// Thrown where a unit that was to be read alone refers to another.
struct Entangled {};

class Units {
 public:
  enum class Reach : std::uint8_t { one_unit, any };

  // Gives "<int, 2>" for an instance of a template, and nothing for any other record.
  using ArgumentSpeller = std::function<std::string(OpenUnit&, const Entry&)>;

  Units(Graph& graph, Reach reach, ArgumentSpeller arguments_of)
      : graph_(graph), reach_(reach), arguments_of_(std::move(arguments_of)) {}

  // What a shared or split unit does not say of itself is taken from its `user`.
  OpenUnit& open(const Header& header, const OpenUnit* user = nullptr);
  // In the order in which they were opened. Null past the last.
  OpenUnit* opened(std::size_t index) { return index < units_.size() ? &units_[index] : nullptr; }
  const std::vector<Landmark>& landmarks(OpenUnit& unit);
  // Null unless the entry is a landmark within a namespace, a record or a function.
  const Landmark* nested_landmark(OpenUnit& unit, const Entry& entry);

  // Null where the entry lacks the attribute.
  Ref follow(OpenUnit& unit, const Entry& entry, At which);
  // Reads the entry, or the one in a type unit that it stands for.
  Ref read(Ref ref, Entry& entry);

  struct Name {
    std::string_view qualified;
    bool local = false;
  };
  Name name_of(OpenUnit& unit, const Entry& entry);
  void locate(OpenUnit& unit, const Entry& entry, Node& node);

 private:
  std::string_view prefix_of(Ref scope);
  std::string function_name(Ref function);

  Graph& graph_;
  Reach reach_;
  ArgumentSpeller arguments_of_;
  std::deque<OpenUnit> units_;
  llvm::DenseMap<const Header*, OpenUnit*> by_header_;
  std::map<std::tuple<const File*, std::uint64_t, unsigned, unsigned, unsigned>,
           std::shared_ptr<const Abbreviations>>
      abbreviations_;
  std::map<std::tuple<const File*, std::uint64_t, std::string_view>, std::pair<std::uint32_t, std::size_t>>
      tables_;
  llvm::DenseMap<const char*, std::string_view> prefixes_;
  unsigned depth_ = 0;
};

}  // namespace structlayout::binary::dwarf
