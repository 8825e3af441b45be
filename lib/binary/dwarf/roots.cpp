// Which entries of a unit are loaded for their own sake.
#include "binary/dwarf/loader.h"

namespace structlayout::binary::dwarf {

using namespace llvm::dwarf;  // NOLINT(*-using-namespace)

void Loader::load_open_units() {
  for (; OpenUnit* unit = units_.opened(loaded_units_); ++loaded_units_) {
    if (unit->language == SourceLanguage::assembly) continue;
    const std::string_view name = last_name(unit->entries.string(unit->entries.root(), At::name));
    if (unit->language == SourceLanguage::other) {
      if (!name.empty()) unread_.in_other_languages.emplace_back(name);
    } else if (unit->lacks_types()) {
      unread_.without_types.emplace_back(name);
    } else {
      load_unit(*unit);
    }
  }
}

void Loader::load_unit(OpenUnit& unit) {
  const std::vector<Landmark>& marks = units_.landmarks(unit);
  if (wanted_.all() && loaded_.empty()) {
    loaded_.reserve(marks.size() * 3);
    graph_.reserve(marks.size() * 6);
  }
  Entry entry;
  for (const Landmark& mark : marks) {
    const Ref ref{&unit, mark.at};
    if (mark.tag == DW_TAG_imported_unit) {
      unit.entries.read(mark.at, entry);
      units_.follow(unit, entry, At::import);
    }
    if (!mark.defined || (mark.local && !options_.local && unit.language != SourceLanguage::fortran))
      continue;
    // Go repeats each struct as a typedef, and C calls Go only through wrappers that are written in C.
    if (unit.language == SourceLanguage::go) {
      if (is_record(mark.tag)) graph_.add_root(load(ref, Use::held));
      continue;
    }
    if (is_record(mark.tag)) {
      if (wanted_.all() || wanted_(last_part(ref))) graph_.add_root(load(ref, Use::held));
    } else if (mark.tag == DW_TAG_typedef) {
      load_alias(ref, mark);
    } else if (options_.api && mark.tag == DW_TAG_enumeration_type) {
      graph_.add_root(load(ref, Use::held));
    } else if (options_.api && (mark.tag == DW_TAG_subprogram || mark.tag == DW_TAG_variable)) {
      load_symbol(ref);
    }
    if (mark.tag == DW_TAG_variable) load_variable(ref);
  }
}

std::string_view Loader::last_part(Ref ref) {
  Entry entry;
  ref = units_.read(ref, entry);
  if (!entry.has(At::name) && entry.has(At::specification)) {
    ref = units_.follow(*ref.unit, entry, At::specification);
    ref = units_.read(ref, entry);
  }
  return ref.unit->entries.string(entry, At::name);
}

std::optional<bool> Loader::peek(Ref& type, Entry& entry) {
  bool direct = true;
  for (unsigned step = 0; type.at != nullptr && step < limits::kTypeDepth; ++step) {
    type = units_.read(type, entry);
    switch (entry.tag()) {
      case DW_TAG_structure_type:
      case DW_TAG_union_type:
      case DW_TAG_class_type:
      case DW_TAG_enumeration_type: return direct;
      case DW_TAG_pointer_type:
      case DW_TAG_array_type: direct = false; break;
      case DW_TAG_typedef:
        if (!direct) return std::nullopt;
        break;
      case DW_TAG_variable:
      case DW_TAG_const_type:
      case DW_TAG_volatile_type: break;
      default: return std::nullopt;
    }
    type = units_.follow(*type.unit, entry, At::type);
  }
  return std::nullopt;
}

// A typedef within a class, such as value_type, is no name by which users know a record that has its own.
void Loader::load_alias(Ref alias, const Landmark& mark) {
  Entry entry;
  Ref target = alias;
  const std::optional<bool> direct = peek(target, entry);
  if (!direct) return;
  const std::string_view name = last_part(target);
  if (!name.empty() && (!*direct || mark.in_record || mark.local)) return;
  if (wanted_.all() || wanted_(name) || wanted_(last_part(alias))) graph_.add_root(load(alias, Use::held));
}

// A record that has no other name is named after its variable.
void Loader::load_variable(Ref variable) {
  Entry entry;
  Ref target = variable;
  if (!peek(target, entry) || !is_record(entry.tag()) || !last_part(target).empty() ||
      !wanted_(last_part(variable)))
    return;
  units_.read(variable, entry);
  const std::string_view name = units_.name_of(*variable.unit, entry).qualified;
  graph_.add_root(graph_.add({.kind = NodeKind::symbol,
                              .local = true,
                              .inner = type_of(*variable.unit, entry, Use::held),
                              .name = name}));
}

// A definition may leave its name and its type to the declaration that it completes.
void Loader::load_symbol(Ref definition) {
  Node node{.kind = NodeKind::symbol};
  std::string_view linkage;
  bool external = false;
  Entry entry;
  for (unsigned step = 0; definition.at != nullptr && step < limits::kTypeDepth; ++step) {
    OpenUnit& unit = *units_.read(definition, entry).unit;
    if (linkage.empty()) linkage = unit.entries.string(entry, At::linkage_name);
    if (node.name.empty()) node.name = unit.entries.string(entry, At::name);
    if (node.file == 0) units_.locate(unit, entry, node);
    external |= entry.flag(At::external);
    definition = units_.follow(unit, entry, entry.has(At::origin) ? At::origin : At::specification);
    if (entry.tag() != DW_TAG_subprogram) {  // Before version 5, a static member is declared as a member.
      if (node.inner == 0) node.inner = type_of(unit, entry, Use::held);
    } else if (definition.at == nullptr && external) {
      node.inner = make_function(unit, entry);
    }
  }
  if (!linkage.empty()) node.name = linkage;
  if (external && node.inner != 0) graph_.add_root(graph_.add(node));
}

}  // namespace structlayout::binary::dwarf
