// Where a target's system headers are. In order: the user's sysroot, the target's installed headers,
// then our own small ones. The host's C library is used for the host alone.
#pragma once

#include <string>
#include <vector>

#include "frontend/flags.h"
#include "model/target.h"

namespace structlayout {

inline constexpr const char* kHostIncludes = "/usr/include";

struct SystemHeaders {
  std::vector<std::string> folders;  // In search order.
  std::string ours;                  // The folder above Clang's headers and our own.
  std::string stand_in;              // MinGW-w64's folder, where it stands in for the Windows SDK.
  std::string built_in_libc;         // Our ISO C folder, where no C library was found.
  bool foreign = false;              // The host's C library must not be read.
  std::string advice;                // How to get the target's real headers, where they are missing.
  std::string cxx_advice;            // The same for its C++ library.

  // Whether the file is the toolchain's, as opposed to the user's or a -isystem library's.
  bool holds(std::string_view path) const;
};

bool is_within(std::string_view path, std::string_view folder);

// Throws an Error for a sysroot with no headers, or if our own are not installed.
SystemHeaders find_system_headers(const Target& target, const Settings& settings, Language language);

}  // namespace structlayout
