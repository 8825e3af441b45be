// The entries of one unit, read in place and on demand. No tree is built.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>

#include "binary/dwarf/file.h"

namespace structlayout::binary::dwarf {

// The attributes that we read.
enum class At : std::uint8_t {
  name,
  linkage_name,
  type,
  sibling,
  byte_size,
  bit_size,
  bit_offset,
  data_bit_offset,
  location,
  alignment,
  encoding,
  endianity,
  file,
  line,
  column,
  declaration,
  specification,
  origin,
  signature,
  external,
  artificial,
  accessibility,
  virtuality,
  slot,
  defaulted,
  deleted,
  convention,
  prototyped,
  lower_bound,
  upper_bound,
  data_location,
  count,
  vector,
  containing_type,
  constant,
  import,
  language,
  producer,
  folder,
  lines,
  string_offsets,
  split_name,
  split_id,
  is_inline,
  template_name,
  code,
  other,
};

struct Abbreviation {
  static constexpr std::uint8_t kVaries = 0xFF;
  struct Attribute {
    At at;
    std::uint8_t size;
    std::uint16_t form;
    std::uint64_t implied;  // The value, if the form takes no bytes; else 0.
  };

  std::uint16_t tag = 0;  // 0 for a code that is not in use.
  bool has_children = false;
  std::uint64_t present = 0;          // A bit for each At.
  std::optional<std::uint32_t> size;  // Of the attributes, where it is fixed.
  llvm::ArrayRef<Attribute> attributes;

  bool has(At at) const { return (present >> static_cast<unsigned>(at) & 1U) != 0; }
};

class Abbreviations {
 public:
  explicit Abbreviations(const Header& unit);
  // Null for an unknown code.
  const Abbreviation* find(std::uint64_t code) const {
    if (code < dense_.size()) return dense_[code].tag != 0 ? &dense_[code] : nullptr;
    const auto found = sparse_.find(code);
    return found != sparse_.end() ? &found->second : nullptr;
  }

 private:
  std::vector<Abbreviation::Attribute> attributes_;
  std::vector<Abbreviation> dense_;
  std::map<std::uint64_t, Abbreviation> sparse_;
};

inline bool is_constant(std::uint16_t form) {
  using namespace llvm::dwarf;  // NOLINT(*-using-namespace)
  return form == DW_FORM_data1 || form == DW_FORM_data2 || form == DW_FORM_data4 || form == DW_FORM_data8 ||
         form == DW_FORM_data16 || form == DW_FORM_sdata || form == DW_FORM_udata ||
         form == DW_FORM_implicit_const;
}

// NOLINTNEXTLINE(*-member-init): `values` is read only where the abbreviation has the attribute.
struct Entry {
  const char* at = nullptr;
  const char* next = nullptr;           // Its first child, if it has any.
  const Abbreviation* shape = nullptr;  // Null at the end of a list of children.
  std::array<Value, static_cast<std::size_t>(At::other) + 1> values;

  std::uint16_t tag() const { return shape->tag; }
  bool has(At which) const { return shape->has(which); }
  const Value& operator[](At which) const { return values[static_cast<std::size_t>(which)]; }
  std::uint64_t number(At which) const { return has(which) ? (*this)[which].number : 0; }
  bool flag(At which) const { return number(which) != 0; }
  // None where it is missing, or is worked out as the program runs.
  std::optional<std::uint64_t> constant(At which) const {
    if (!has(which) || !is_constant((*this)[which].form)) return std::nullopt;
    return (*this)[which].number;
  }
};

// An entry that matters to us, found by a walk over the unit.
struct Landmark {
  const char* at;
  const char* scope;  // The namespace, record or function around it; else null.
  std::uint16_t tag;
  bool defined;
  bool local;
  bool in_record;
};

class Entries {
 public:
  Entries(const Header& unit, std::shared_ptr<const Abbreviations> abbreviations);

  const Header& header() const { return header_; }
  const Entry& root() const { return root_; }

  void read(const char* at, Entry& entry) const;
  // Where the entry's next sibling starts.
  const char* after(const Entry& entry) const;
  // Calls `visit(child)` for each.
  template <typename Visit>
  void children(const Entry& parent, const Visit& visit) const {
    if (!parent.shape->has_children) return;
    Entry child;
    for (read(parent.next, child); child.shape != nullptr; read(after(child), child)) visit(child);
  }

  // Empty where the entry lacks the attribute.
  std::string_view string(const Entry& entry, At which) const {
    return entry.has(which) ? string(entry[which]) : "";
  }
  std::string_view string(const Value& value) const;
  // The offset that a constant, or an expression of one step, gives.
  std::optional<std::uint64_t> offset(const Entry& entry, At which) const;

  // The types, namespaces, imports and definitions, in order. Unless `scoped`, the records within records are
  // passed over where that is quicker.
  std::vector<Landmark> find_landmarks(bool scoped) const;

  // Whether any entry beneath the root has one of these attributes.
  bool any_has(std::initializer_list<At> attributes) const;

 private:
  const Abbreviation* abbreviation(Cursor& in) const {
    const std::uint64_t code = in.uleb();
    const Abbreviation* shape = abbreviations_->find(code);
    if (shape == nullptr && code != 0) lacks_abbreviation();
    return shape;
  }
  [[noreturn]] void lacks_abbreviation() const;
  void skip_attributes(const Abbreviation& shape, Cursor& in) const;
  const char* sibling(const Entry& entry) const;

  const Header& header_;
  std::shared_ptr<const Abbreviations> abbreviations_;
  Entry root_;
  std::uint64_t string_offsets_ = 0;
};

bool is_record(std::uint16_t tag);

}  // namespace structlayout::binary::dwarf
