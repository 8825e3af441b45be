// Types as any debug format has them. Each reader fills a Graph for a unit, which costs little, since its
// strings stay in the mapped file. Merging it into the whole file's takes only the types that are new there.
//
// A node comes after those that it refers to, so there is no cycle: beneath a pointer, a record or an enum is
// only declared.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/StringSaver.h>

#include <optional>
#include <string_view>
#include <vector>

#include "model/unit.h"

namespace structlayout::binary {

using NodeId = std::uint32_t;  // 0 is void.

// A type is held by value, or only mentioned, as a pointer's target is.
enum class Use : std::uint8_t { mentioned, held };

enum class NodeKind : std::uint8_t {
  void_type,
  boolean,
  integer,
  floating,
  complex,
  pointer,         // Its name is "*", "&" or "&&", or else its whole spelling.
  member_pointer,  // Its name is the class's.
  array,
  vector,
  alias,
  qualified,  // Its name is the qualifier.
  atomic,
  enumeration,
  record,
  function,
  symbol,  // A function or variable, by its linker's name.
  unknown,
};

struct Node {
  NodeKind kind = NodeKind::void_type;
  RecordKind tag = RecordKind::struct_kind;
  RecordLanguage language = RecordLanguage::c;  // Of a record or an enum.
  bool declared : 1 = false;                    // A record or enum whose parts are not here.
  bool sized : 1 = false;                       // For what has an `inner`, Graph::add sets this and the size.
  bool is_signed : 1 = false;
  bool reversed : 1 = false;  // A scalar in the other byte order.
  bool cxx : 1 = false;
  bool local : 1 = false;
  bool non_pod : 1 = false;
  bool by_reference : 1 = false;     // It is never passed in registers.
  bool regrouped : 1 = false;        // An anonymous member that we made. Its size is the room that it has.
  bool lacks_arguments : 1 = false;  // A template's instance, named as the template is.
  bool states_alignments : 1 = false;
  bool counted : 1 = false;  // An array that has a count.
  bool prototyped : 1 = false;
  bool variadic : 1 = false;
  // These three are as Provenance has them.
  bool of_standard_library : 1 = false;
  bool has_variants : 1 = false;
  bool reordered : 1 = false;
  NodeId inner = 0;
  std::string_view name;   // Qualified. Empty where there is none.
  std::uint64_t size = 0;  // In bytes.
  std::uint64_t count = 0;
  std::uint32_t align = 0;  // 0 where it is not stated.
  std::uint32_t file = 0;   // 0 where it is not known.
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // Or whatever else tells nameless types apart.
  std::uint32_t unit = 0;
  std::uint32_t abi_tags = 0;  // As Provenance has them.
  // Set by Graph::add.
  std::uint32_t first_part = 0;
  std::uint32_t part_count = 0;
  std::uint64_t hash = 0;

  bool is_tagged() const { return kind == NodeKind::record || kind == NodeKind::enumeration; }
};

struct Part {
  enum class Kind : std::uint8_t {
    field,
    base,
    virtual_base,
    vptr,
    vbptr,
    parameter,
    enumerator,
    virtual_function
  };
  static constexpr std::uint64_t kNoSlot = ~std::uint64_t{0};

  Kind kind = Kind::field;
  bool is_public = true;
  NodeId type = 0;
  std::string_view name;
  std::uint64_t offset = 0;  // In bits; an enumerator's value; a virtual function's slot.
  std::uint32_t width = 0;   // Of a bit-field.
  std::uint32_t align = 0;
  std::uint32_t line = 0;
};

// Each part counts only if the next is relative.
struct FileName {
  std::string_view base;
  std::string_view folder;
  std::string_view name;

  std::string path() const;
};

// What follows the last slash or backslash.
std::string_view last_name(std::string_view path);

class Graph {
 public:
  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() = default;

  const Node& operator[](NodeId id) const { return nodes_[id]; }
  std::size_t size() const { return nodes_.size(); }
  llvm::ArrayRef<Part> parts(const Node& node) const {
    return llvm::ArrayRef(parts_).slice(node.first_part, node.part_count);
  }
  const FileName& file(const Node& node) const { return files_[node.file]; }
  std::string_view unit(const Node& node) const { return units_[node.unit]; }
  // The records, enums, typedefs and symbols, in the order in which they were met.
  const std::vector<NodeId>& roots() const { return roots_; }

  // The node beneath any typedefs and qualifiers.
  NodeId bare(NodeId id) const;
  // Equal for a record or enum and its declarations.
  std::uint64_t identity(const Node& node) const;

  llvm::StringSet<> inline_namespaces;  // By their qualified names.
  llvm::StringSet<> unit_files;         // The sources of the DWARF units, without their folders.

  // Whether a member or a base of this type keeps its class out of registers. A compiler leaves a class only
  // declared if that class has a virtual table or a constructor elsewhere.
  bool is_passed_by_reference(NodeId id) const;

  void reserve(std::size_t nodes) {
    nodes_.reserve(nodes);
    parts_.reserve(nodes);
  }

  // These keep no copy of a string.
  NodeId add(Node node, llvm::ArrayRef<Part> parts = {});
  std::uint32_t add_file(FileName name);
  std::uint32_t add_unit(std::string_view name);
  void add_root(NodeId id);
  std::string_view save(const llvm::Twine& words) { return saver_.save(words); }

  // Adds what the roots of `other` reach, unless it is here. The result does not refer to `other`.
  void merge(const Graph& other);
  // The same for one node of `other`, whose `inner` and parts already refer to this graph.
  NodeId adopt(const Graph& other, Node node, llvm::MutableArrayRef<Part> parts);

 private:
  std::uint64_t hash_of(const Node& node, llvm::ArrayRef<Part> parts) const;
  void measure(Node& node) const;
  NodeId merged(const Graph& other, NodeId id);

  llvm::BumpPtrAllocator arena_;
  llvm::StringSaver saver_{arena_};
  std::vector<Node> nodes_;
  std::vector<Part> parts_;
  std::vector<FileName> files_;
  std::vector<std::string_view> units_;
  std::vector<NodeId> roots_;
  std::vector<bool> is_root_;
  // Of what was merged or adopted.
  llvm::DenseMap<std::uint64_t, NodeId> by_hash_;
  llvm::StringMap<std::uint32_t> known_files_;
};

// Puts a record's definition wherever another holds its declaration: compilers write a class whole only in
// some units. `missing` gets the names of those that have no definition.
void complete(const Graph& from, Graph& into, const std::string& path, llvm::StringSet<>& missing);

}  // namespace structlayout::binary
