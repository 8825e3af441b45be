// How a value is represented, whatever its type is called. A lock file holds these texts:
//
//   void  b8  i32  u16  f64  f128p64 (a 64-bit significand)  m128 (a pointer to member)
//   e32`name`     an enum             `name`      a record of the surface, or one that is only declared
//   `name`:128    another record      *T          a pointer or reference
//   [4]T  []T     arrays              <4>T        a vector
//   c(T)          complex             fn stdcall(R;A,B,...)   a function; ? for unknown parameters
//   #hash         what would be too long
#pragma once

#include <functional>
#include <unordered_set>

#include "layout/engine.h"

namespace structlayout {

class Representations {
 public:
  explicit Representations(Engine& engine) : engine_(engine), kept_(engine.unit().types.size()) {}

  const std::string& of(TypeId id);
  void reach(RecordId id);
  // The records that texts so far refer to by name alone, as far as they are defined.
  const std::vector<RecordId>& reached() const { return reached_; }

 private:
  std::string make(TypeId id);
  std::string make_function(const Signature& signature);

  Engine& engine_;
  std::vector<std::string> kept_;
  std::vector<RecordId> reached_;
  std::unordered_set<RecordId> seen_;
};

enum class Likeness : std::uint8_t {
  same,
  similar,  // Only pointers differ, in a way that moves no byte: `void *` for `struct s *`.
  different,
};

// Judges two records by their names. `pointed_to` is set beneath a pointer.
using RecordJudge = std::function<Likeness(std::string_view before, std::string_view after, bool pointed_to)>;
Likeness likeness(std::string_view before, std::string_view after, const RecordJudge& records);

// Beneath any arrays.
std::string_view element_form(std::string_view form);

// The records that the functions within this representation take or return by value.
std::vector<std::string_view> passed_names(std::string_view form);

// The record or enum that a value of this representation holds, beneath any arrays; else empty.
std::string_view held_name(std::string_view form);

}  // namespace structlayout
