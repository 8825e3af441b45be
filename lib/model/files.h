// Whole-file reading and writing. Each function throws an Error that names the file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/limits.h"

namespace structlayout {

// The bytes of a file or pipe; "-" is standard input.
std::string read_file(const std::string& path, std::uint64_t limit = limits::kFileBytes);

// Replaces a file atomically, keeping its mode and following a symbolic link.
void replace_file(const std::string& path, std::string_view contents);

// Drops a UTF-8 byte order mark.
std::string_view without_bom(std::string_view contents);

}  // namespace structlayout
