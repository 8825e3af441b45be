#include "model/units.h"

#include "model/diagnostic.h"
#include "model/format.h"

namespace structlayout {

void size_overflow() {
  throw Error("limit", {},
              text("a size passes the limit of 2^{} bytes", std::countr_zero(limits::kObjectBytes)),
              "check the array bounds");
}

std::string offset_text(Bits offset) {
  if (offset.whole_bytes()) return std::to_string(offset.bytes());
  return text("{}:{}", offset.bytes(), offset.count % 8);
}

std::string size_text(Bits size) {
  if (size.whole_bytes()) return counted(size.bytes(), "byte");
  if (size.bytes() == 0) return counted(size.count, "bit");
  return counted(size.bytes(), "byte") + " " + counted(size.count % 8, "bit");
}

}  // namespace structlayout
