#include "binary/dwarf/cursor.h"

#include <llvm/Support/MathExtras.h>

#include "support/format.h"

namespace structlayout::binary::dwarf {

using namespace llvm::dwarf;  // NOLINT(*-using-namespace)

void Cursor::overrun() const { throw corrupt(*path_, "its DWARF runs past the end of a unit or a section"); }

// Of a number wider than 64 bits, the low ones.
std::uint64_t Cursor::odd_number(unsigned bytes) {
  const char* from = skip(bytes);
  std::uint64_t sum = 0;
  for (unsigned i = 0; i < bytes; ++i)
    sum = sum << 8U | static_cast<unsigned char>(from[order_ == llvm::endianness::big ? i : bytes - 1 - i]);
  return sum;
}

// Likewise, since a constant of 128 bits may be written so.
std::uint64_t Cursor::long_uleb() {
  std::uint64_t sum = 0;
  for (std::uint64_t shift = 0;; shift += 7) {
    const std::uint64_t byte = number(1);
    if (shift < 64) sum |= (byte & 0x7FU) << shift;
    if (byte < 0x80) return sum;
  }
}

std::int64_t Cursor::sleb() {
  const char* from = at_;
  const std::uint64_t low = long_uleb();
  return llvm::SignExtend64(low, std::min<std::ptrdiff_t>((at_ - from) * 7, 64));
}

void Cursor::enter(FormParams& params) {
  std::uint64_t length = number(4);
  params.Format = length == DW_LENGTH_DWARF64 ? DWARF64 : DWARF32;
  if (params.Format == DWARF64) length = number(8);
  if (length > left()) overrun();
  end_ = at_ + length;
}

Value Cursor::value(std::uint16_t form, FormParams params) {
  while (form == DW_FORM_indirect) form = uleb();
  const auto block = [&](std::uint64_t length) { return Value{length, skip(length), form}; };
  switch (form) {
    case DW_FORM_string: {
      const std::string_view words = string();
      return {words.size(), words.data(), form};
    }
    case DW_FORM_block1: return block(number(1));
    case DW_FORM_block2: return block(number(2));
    case DW_FORM_block4: return block(number(4));
    case DW_FORM_block:
    case DW_FORM_exprloc: return block(uleb());
    case DW_FORM_flag_present: return {1, nullptr, form};
    case DW_FORM_sdata: return {static_cast<std::uint64_t>(sleb()), nullptr, form};
    case DW_FORM_udata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx:
    case DW_FORM_GNU_addr_index:
    case DW_FORM_GNU_str_index: return {uleb(), nullptr, form};
    case DW_FORM_LLVM_addrx_offset: return {uleb(), skip(4), form};
    default: break;
  }
  const std::optional<std::uint8_t> size = getFixedFormByteSize(static_cast<Form>(form), params);
  if (!size) throw corrupt(*path_, text("its DWARF has the unknown form {:#x}", form));
  return {number(*size), nullptr, form};
}

}  // namespace structlayout::binary::dwarf
