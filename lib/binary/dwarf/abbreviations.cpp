#include <llvm/DebugInfo/DWARF/DWARFAbbreviationDeclaration.h>
#include <llvm/Support/DataExtractor.h>

#include "binary/dwarf/entries.h"

namespace structlayout::binary::dwarf {
namespace {

using namespace llvm::dwarf;  // NOLINT(*-using-namespace)

constexpr std::uint64_t kDenseCodes = 1U << 14U;

At ours(Attribute attribute) {
  switch (attribute) {
    case DW_AT_name: return At::name;
    case DW_AT_linkage_name:
    case DW_AT_MIPS_linkage_name: return At::linkage_name;
    case DW_AT_type: return At::type;
    case DW_AT_sibling: return At::sibling;
    case DW_AT_byte_size: return At::byte_size;
    case DW_AT_bit_size: return At::bit_size;
    case DW_AT_bit_offset: return At::bit_offset;
    case DW_AT_data_bit_offset: return At::data_bit_offset;
    case DW_AT_data_member_location: return At::location;
    case DW_AT_alignment: return At::alignment;
    case DW_AT_encoding: return At::encoding;
    case DW_AT_endianity: return At::endianity;
    case DW_AT_decl_file: return At::file;
    case DW_AT_decl_line: return At::line;
    case DW_AT_decl_column: return At::column;
    case DW_AT_declaration: return At::declaration;
    case DW_AT_specification: return At::specification;
    case DW_AT_abstract_origin: return At::origin;
    case DW_AT_signature: return At::signature;
    case DW_AT_external: return At::external;
    case DW_AT_artificial: return At::artificial;
    case DW_AT_accessibility: return At::accessibility;
    case DW_AT_virtuality: return At::virtuality;
    case DW_AT_vtable_elem_location: return At::slot;
    case DW_AT_defaulted: return At::defaulted;
    case DW_AT_deleted: return At::deleted;
    case DW_AT_calling_convention: return At::convention;
    case DW_AT_prototyped: return At::prototyped;
    case DW_AT_lower_bound: return At::lower_bound;
    case DW_AT_data_location: return At::data_location;
    case DW_AT_upper_bound: return At::upper_bound;
    case DW_AT_count: return At::count;
    case DW_AT_GNU_vector: return At::vector;
    case DW_AT_containing_type: return At::containing_type;
    case DW_AT_const_value: return At::constant;
    case DW_AT_import: return At::import;
    case DW_AT_language: return At::language;
    case DW_AT_producer: return At::producer;
    case DW_AT_comp_dir: return At::folder;
    case DW_AT_stmt_list: return At::lines;
    case DW_AT_str_offsets_base: return At::string_offsets;
    case DW_AT_dwo_name:
    case DW_AT_GNU_dwo_name: return At::split_name;
    case DW_AT_GNU_dwo_id: return At::split_id;
    case DW_AT_export_symbols: return At::is_inline;
    case DW_AT_GNU_template_name: return At::template_name;
    case DW_AT_low_pc:
    case DW_AT_ranges: return At::code;
    default: return At::other;
  }
}

}  // namespace

Abbreviations::Abbreviations(const Header& unit) {
  using Declaration = llvm::DWARFAbbreviationDeclaration;
  const llvm::DataExtractor data(llvm::StringRef(unit.file->abbreviations), true, 0);
  std::vector<std::pair<std::uint64_t, Abbreviation>> shapes;
  std::vector<std::size_t> starts;
  Declaration declared;
  for (std::uint64_t offset = unit.abbreviations;
       data.isValidOffset(offset) &&
       checked(declared.extract(data, &offset), unit.file->path()) == Declaration::ExtractState::MoreItems;) {
    Abbreviation shape{.tag = declared.getTag(), .has_children = declared.hasChildren(), .size = 0};
    starts.push_back(attributes_.size());
    for (const Declaration::AttributeSpec& spec : declared.attributes()) {
      const std::optional<std::uint8_t> size = getFixedFormByteSize(spec.Form, unit.params);
      const std::uint64_t implied = spec.isImplicitConst() ? spec.getImplicitConstValue() : 0;
      attributes_.push_back({ours(spec.Attr), size.value_or(Abbreviation::kVaries), spec.Form,
                             spec.Form == DW_FORM_flag_present ? 1 : implied});
      shape.present |= std::uint64_t{1} << static_cast<unsigned>(attributes_.back().at);
      shape.size = shape.size && size ? std::optional(*shape.size + *size) : std::nullopt;
    }
    shapes.emplace_back(declared.getCode(), shape);
  }
  starts.push_back(attributes_.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    auto& [code, shape] = shapes[i];
    shape.attributes = llvm::ArrayRef(attributes_).slice(starts[i], starts[i + 1] - starts[i]);
    if (code >= dense_.size() && code < kDenseCodes) dense_.resize(code + 1);
    (code < kDenseCodes ? dense_[code] : sparse_[code]) = shape;
  }
}

}  // namespace structlayout::binary::dwarf
