// Reads numbers, strings and attribute values, and never past its end. It does what llvm::DataExtractor and
// DWARFFormValue do, but inline: this is where the time of a large file goes.
#pragma once

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/Endian.h>

#include <cstring>
#include <string_view>
#include <utility>

#include "binary/errors.h"

namespace structlayout::binary::dwarf {

struct Value {
  std::uint64_t number;  // Or a block's length.
  const char* bytes;     // Of a block, or of a string that is written in place.
  std::uint16_t form;
};

class Cursor {
 public:
  Cursor(const char* at, const char* end, llvm::endianness order, const std::string& path)
      : at_(at), end_(end), order_(order), path_(&path) {}

  const char* at() const { return at_; }
  std::uint64_t left() const { return end_ - at_; }

  const char* skip(std::uint64_t bytes) {
    if (bytes > left()) overrun();
    return std::exchange(at_, at_ + bytes);
  }

  // It reads a whole word and drops the rest, because a processor cannot predict a branch on the size.
  std::uint64_t number(unsigned bytes) {
    if (bytes > sizeof(std::uint64_t) || left() < sizeof(std::uint64_t)) return odd_number(bytes);
    const auto word = llvm::support::endian::read<std::uint64_t>(std::exchange(at_, at_ + bytes), order_);
    const unsigned half = 32 - (4 * bytes);  // Of the bits to drop. One shift could not drop all 64.
    return order_ == llvm::endianness::big ? word >> half >> half : word & (UINT64_MAX >> half >> half);
  }

  std::uint64_t uleb() {
    if (at_ != end_ && static_cast<unsigned char>(*at_) < 0x80) return static_cast<unsigned char>(*at_++);
    return long_uleb();
  }

  std::string_view string() {
    const std::size_t length = strnlen(at_, left());
    return {skip(length + 1), length};
  }

  // An initial length. It sets the format, and the cursor then ends where the length says.
  void enter(llvm::dwarf::FormParams& params);
  Value value(std::uint16_t form, llvm::dwarf::FormParams params);

 private:
  [[noreturn]] void overrun() const;
  std::uint64_t odd_number(unsigned bytes);
  std::uint64_t long_uleb();
  std::int64_t sleb();

  const char* at_;
  const char* end_;
  llvm::endianness order_;
  const std::string* path_;
};

}  // namespace structlayout::binary::dwarf
