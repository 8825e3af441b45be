// What sets the DWARF of Rust, Go and Fortran apart from that of C.
#include "binary/dwarf/loader.h"
#include "support/names.h"

namespace structlayout::binary::dwarf {
namespace {

using namespace llvm::dwarf;  // NOLINT(*-using-namespace)

// rustc gives the standard library, and the crates that it depends on, one of these folders.
bool is_rust_toolchain_folder(llvm::StringRef folder) {
  return folder.starts_with("/rustc/") || folder.starts_with("/rust/deps") ||
         folder.starts_with("/usr/src/rustc-");
}

// A tuple, a slice and the like belong to no crate, so their names do not start with a path.
bool is_built_into_rust(llvm::StringRef name) {
  const auto [crate, rest] = name.split("::");
  return rest.empty() || crate.find_first_of("<([&* ") != llvm::StringRef::npos ||
         is_listed("core alloc std", crate);
}

// A declared type is called "import/path.Name". The linker makes up the others, such as `hash<string,int>`.
bool is_built_into_go(llvm::StringRef name) {
  const llvm::StringRef path = name.take_until([](char c) { return c == '[' || c == '<' || c == ' '; });
  if (!path.contains('.')) return true;
  return is_listed(
      "noalg map archive bufio bytes cmp compress container context crypto database debug embed encoding "
      "errors expvar flag fmt hash html image index internal io iter log maps math mime net os path plugin "
      "reflect regexp runtime slices sort strconv strings structs sync syscall testing text time unicode "
      "unique vendor weak go",
      path.contains('/') ? path.split('/').first : path.split('.').first);
}

}  // namespace

void Loader::classify(OpenUnit& unit, const Entry& entry, Node& node) {
  if (node.language == RecordLanguage::rust) {
    node.of_standard_library = is_built_into_rust(node.name) || is_rust_toolchain_folder(unit.folder);
    // The variants of an enum, and the captures of a closure, are no types that a user can name.
    const Landmark* mark = units_.nested_landmark(unit, entry);
    node.local |= node.name.find('{') != std::string_view::npos || (mark != nullptr && mark->in_record);
  } else if (node.language == RecordLanguage::go) {
    node.of_standard_library = is_built_into_go(node.name);
    node.unit = 0;  // The linker puts all types in one unit.
  } else {
    node.of_standard_library = node.name.starts_with('_');  // No name in Fortran source starts so.
    node.local = false;                                     // A main program is a function in DWARF.
  }
}

// A Rust enum with data becomes a union of its tag and its variants. Each variant is a struct of the enum's
// whole size.
void Loader::add_variants(OpenUnit& unit, const Entry& part, const Entry& record, Node& node) {
  node.tag = RecordKind::union_kind;
  node.has_variants = true;
  const auto add_member = [&](const Entry& child) {
    if (child.tag() == DW_TAG_member) add_field(unit, child, record, node);
  };
  unit.entries.children(part, [&](const Entry& child) {
    add_member(child);
    if (child.tag() == DW_TAG_variant) unit.entries.children(child, add_member);
  });
}

void Loader::tidy_members(Node& node, std::size_t first) {
  const auto end_of = [&](const Part& part) { return part.offset / 8 + graph_[part.type].size; };
  // rustc also describes the members of a variant that cannot exist, and one element of an unsized tail.
  if (node.language == RecordLanguage::rust) {
    const auto is_outside = [&](const Part& part) { return end_of(part) > node.size; };
    parts_.erase(std::remove_if(parts_.begin() + first, parts_.end(), is_outside), parts_.end());
  }
  const llvm::MutableArrayRef<Part> parts = llvm::MutableArrayRef(parts_).drop_front(first);
  std::uint64_t reached = 0;
  unsigned blanks = 0;
  for (Part& part : parts) {
    part.is_public = true;
    part.align = 0;  // rustc repeats the alignment of the member's type.
    if (node.has_variants && part.name.empty()) part.name = "(tag)";
    if (part.name == "_" && ++blanks > 1) part.name = graph_.save("_" + llvm::Twine(blanks));
    if (node.language == RecordLanguage::fortran && !graph_[part.type].sized) {
      const std::uint64_t end = &part == &parts.back() ? node.size : (&part)[1].offset / 8;
      part.type = make_descriptor(end - std::min(end, part.offset / 8));
    }
    if (graph_[part.type].size == 0 || node.tag == RecordKind::union_kind) continue;
    node.reordered |= part.offset < reached;
    reached = part.offset;
  }
  if (node.tag == RecordKind::union_kind) return;
  std::ranges::stable_sort(parts, {}, [&](const Part& part) { return std::pair(part.offset, end_of(part)); });
}

// An allocatable array is a run of words that say where its elements are. DWARF does not give their number.
NodeId Loader::make_descriptor(std::uint64_t room) {
  const std::uint64_t word = options_.scalars.pointer.size.bytes();
  const NodeId element = graph_.add({.kind = NodeKind::integer, .sized = true, .name = "word", .size = word});
  const NodeId words =
      graph_.add({.kind = NodeKind::array, .counted = true, .inner = element, .count = room / word});
  return graph_.add({.kind = NodeKind::alias, .inner = words, .name = "(array descriptor)"});
}

NodeId Loader::make_string(const Entry& entry) {
  const NodeId character =
      graph_.add({.kind = NodeKind::integer, .sized = true, .name = "character", .size = 1});
  const std::uint64_t length = entry.constant(At::byte_size).value_or(0);
  if (length == 1) return character;
  return graph_.add({.kind = NodeKind::array, .counted = true, .inner = character, .count = length});
}

// Go allows `type P *P` and `type F func() F`. The graph has no cycles, so only a record is kept as a target.
NodeId Loader::make_go_pointer(OpenUnit& unit, const Entry& entry) {
  Ref target = units_.follow(unit, entry, At::type);
  Entry found;
  const bool to_record = entry.tag() == DW_TAG_pointer_type && peek(target, found).value_or(false);
  const std::string_view name = unit.entries.string(entry, At::name);
  return graph_.add({.kind = NodeKind::pointer,
                     .sized = true,
                     .inner = to_record ? load(target, Use::mentioned) : 0,
                     .name = name.empty() ? "*" : name,
                     .size = options_.scalars.pointer.size.bytes()});
}

}  // namespace structlayout::binary::dwarf
