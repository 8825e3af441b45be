#include "binary/dwarf/entries.h"

#include <algorithm>

namespace structlayout::binary::dwarf {

using namespace llvm::dwarf;  // NOLINT(*-using-namespace)

bool is_record(std::uint16_t tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_class_type;
}

Entries::Entries(const Header& unit, std::shared_ptr<const Abbreviations> abbreviations)
    : header_(unit), abbreviations_(std::move(abbreviations)) {
  read(unit.first, root_);
  if (root_.shape == nullptr) throw corrupt(unit.file->path(), "a unit of its DWARF is empty");
  // A split unit does not say where its offsets start: it is after their header.
  const unsigned header_size = unit.params.Version < 5 ? 0 : 2 * unit.params.getDwarfOffsetByteSize();
  string_offsets_ =
      unit.file->is_split() ? unit.string_offsets + header_size : root_.number(At::string_offsets);
}

void Entries::lacks_abbreviation() const {
  throw corrupt(header_.file->path(), "its DWARF uses an abbreviation that it lacks");
}

void Entries::read(const char* at, Entry& entry) const {
  Cursor in = header_.file->cursor(at, header_.end);
  entry.at = at;
  entry.shape = abbreviation(in);
  if (entry.shape != nullptr) {
    for (const Abbreviation::Attribute& attribute : entry.shape->attributes) {
      Value& value = entry.values[static_cast<std::size_t>(attribute.at)];
      if (attribute.size == Abbreviation::kVaries) {
        value = in.value(attribute.form, header_.params);
      } else {
        value = {in.number(attribute.size) + attribute.implied, nullptr, attribute.form};
      }
    }
  }
  entry.next = in.at();
}

void Entries::skip_attributes(const Abbreviation& shape, Cursor& in) const {
  if (shape.size) {
    in.skip(*shape.size);
    return;
  }
  for (const Abbreviation::Attribute& attribute : shape.attributes) {
    if (attribute.size == Abbreviation::kVaries) {
      in.value(attribute.form, header_.params);
    } else {
      in.skip(attribute.size);
    }
  }
}

const char* Entries::sibling(const Entry& entry) const {
  const Value& value = entry[At::sibling];
  const char* from = value.form == DW_FORM_ref_addr ? header_.section : header_.begin;
  if (std::cmp_less(value.number, entry.next - from) || std::cmp_greater(value.number, header_.end - from))
    throw corrupt(header_.file->path(), "an entry of its DWARF has a sibling outside its unit");
  return from + value.number;
}

const char* Entries::after(const Entry& entry) const {
  if (!entry.shape->has_children) return entry.next;
  if (entry.has(At::sibling)) return sibling(entry);
  Cursor in = header_.file->cursor(entry.next, header_.end);
  for (std::size_t depth = 1; depth > 0;) {
    const Abbreviation* shape = abbreviation(in);
    if (shape == nullptr) {
      --depth;
      continue;
    }
    skip_attributes(*shape, in);
    depth += shape->has_children ? 1 : 0;
  }
  return in.at();
}

std::string_view Entries::string(const Value& value) const {
  const File& file = *header_.file;
  const unsigned width = header_.params.getDwarfOffsetByteSize();
  switch (value.form) {
    case DW_FORM_string: return {value.bytes, value.number};
    case DW_FORM_strp: return file.cursor(file.strings, value.number).string();
    case DW_FORM_line_strp: return file.cursor(file.line_strings, value.number).string();
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt: return file.cursor(file.supplement().strings, value.number).string();
    case DW_FORM_strx:
    case DW_FORM_strx1:
    case DW_FORM_strx2:
    case DW_FORM_strx3:
    case DW_FORM_strx4:
    case DW_FORM_GNU_str_index:
      return file
          .cursor(file.strings,
                  file.cursor(file.string_offsets, string_offsets_ + value.number * width).number(width))
          .string();
    default: throw corrupt(file.path(), "a name in its DWARF is not a string");
  }
}

std::optional<std::uint64_t> Entries::offset(const Entry& entry, At which) const {
  if (!entry.has(which) || entry[which].bytes == nullptr) return entry.constant(which);
  Cursor in = header_.file->cursor(entry[which].bytes, entry[which].bytes + entry[which].number);
  const std::uint64_t step = in.left() == 0 ? 0 : in.number(1);
  if (step != DW_OP_plus_uconst && step != DW_OP_constu) return std::nullopt;
  return in.uleb();
}

bool Entries::any_has(std::initializer_list<At> attributes) const {
  Cursor in = header_.file->cursor(root_.next, header_.end);
  while (root_.shape->has_children && in.left() != 0) {
    const Abbreviation* shape = abbreviation(in);
    if (shape == nullptr) continue;
    if (std::ranges::any_of(attributes, [&](At which) { return shape->has(which); })) return true;
    skip_attributes(*shape, in);
  }
  return false;
}

std::vector<Landmark> Entries::find_landmarks(bool scoped) const {
  struct Level {
    const char* scope = nullptr;
    bool local = false;
    bool in_record = false;
  };
  std::vector<Landmark> found;
  std::vector<Level> levels(root_.shape->has_children ? 1 : 0);
  Cursor in = header_.file->cursor(root_.next, header_.end);
  Entry entry;
  while (!levels.empty() && in.left() != 0) {
    const char* at = in.at();
    const Abbreviation* shape = abbreviation(in);
    if (shape == nullptr) {
      levels.pop_back();
      continue;
    }
    const Level level = levels.back();
    const std::uint16_t tag = shape->tag;
    const bool defined = !shape->has(At::declaration);
    const bool record = is_record(tag);
    const bool function = tag == DW_TAG_subprogram;
    if (record || tag == DW_TAG_typedef || tag == DW_TAG_enumeration_type || tag == DW_TAG_namespace ||
        tag == DW_TAG_imported_unit || ((function || tag == DW_TAG_variable) && defined && !level.local))
      found.push_back({at, level.scope, tag, defined, level.local, level.in_record});
    const bool is_scope = record || function || tag == DW_TAG_namespace;
    // A function that is only declared holds types where a type unit copies it as their scope.
    const bool holds_types =
        record ? scoped
               : (function ? defined || header_.is_type_unit
                           : is_scope || tag == DW_TAG_lexical_block || tag == DW_TAG_module);
    if (shape->has_children && !holds_types && shape->has(At::sibling)) {
      read(at, entry);
      in.skip(sibling(entry) - in.at());
      continue;
    }
    skip_attributes(*shape, in);
    if (shape->has_children) levels.push_back(is_scope ? Level{at, level.local || function, record} : level);
  }
  return found;
}

}  // namespace structlayout::binary::dwarf
