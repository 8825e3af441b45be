// C records, each with a copy in several languages. All languages must give the same verdict on a sample.
#pragma once

#include <array>
#include <string>

#include "support/format.h"

namespace structlayout {

struct BindingSample {
  const char* name;
  const char* fault;  // Words that the report must have. Null if the copies are right.
  // The members in each language. Null where the language cannot say it.
  const char* c;
  const char* rust;
  const char* go;
  const char* python;
  const char* csharp;
};

inline constexpr auto kBindingSamples = std::to_array<BindingSample>({
    {"renamed", nullptr, "uint8_t kind; double value; const char *unit;", "k: u8, v: f64, u: *const u8",
     "K uint8; V float64; U *byte", "('k', c_uint8), ('v', c_double), ('u', c_char_p)",
     "byte k; double v; string u;"},
    {"callback", nullptr, "int (*run)(int); uint32_t flags;",
     "run: Option<extern \"C\" fn(i32) -> i32>, flags: u32", "Run func(int32) int32; Flags uint32",
     "('run', CFUNCTYPE(c_int, c_int)), ('flags', c_uint32)", "Action run; uint flags;"},
    {"stored_bits", nullptr, "unsigned mode : 3, ready : 1; uint32_t size;", "bits: u32, size: u32",
     "Mode uint32; Size uint32", "('mode', c_uint, 3), ('ready', c_uint, 1), ('size', c_uint32)",
     "uint bits; uint size;"},
    {"stated_padding", nullptr, "uint8_t a; uint16_t b; uint8_t c; uint64_t d;",
     "a: u8, _pad0: u8, b: u16, c: u8, _pad1: [u8; 3], d: u64",
     "A uint8; _ byte; B uint16; C uint8; _ [3]byte; D uint64",
     "('a', c_uint8), ('_', c_uint8), ('b', c_uint16), ('c', c_uint8), ('_', c_uint8 * 3), ('d', c_uint64)",
     "byte a; byte pad0; ushort b; byte c; fixed byte pad1[3]; ulong d;"},
    {"reserved_left_out", nullptr, "uint8_t a; uint8_t reserved[3]; uint32_t b;", "a: u8, b: u32",
     "A uint8; B uint32", "('a', c_uint8), ('b', c_uint32)", "byte a; uint b;"},
    {"union_as_one", nullptr, "int tag; union { int small; int64_t large; };", "tag: i32, small: i64",
     "Tag int32; Value [1]uint64", "('tag', c_int), ('large', c_int64)", "int tag; long value;"},
    {"array_as_members", nullptr, "float at[3];", "x: f32, y: f32, z: f32", "X, Y, Z float32",
     "('x', c_float), ('y', c_float), ('z', c_float)", "float x, y, z;"},
    {"nested_as_members", nullptr, "struct pair p; int n;", "p_first: i16, p_second: i32, n: i32",
     "A int16; B int32; N int32", "('a', c_int16), ('b', c_int32), ('n', c_int)", "short a; int b; int n;"},
    {"spare_grown", nullptr, "uint8_t a; uint16_t spare[3];", "_align: [u16; 0], a: u8, spare: [u8; 7]",
     "_ [0]uint16; A uint8; Spare [7]byte", "('a', c_uint8), ('spare', c_uint8 * 7)",
     "byte a; fixed byte spare[7];"},
    {"opaque_missing", "`opaque` is missing", "uint64_t a; uint16_t b, opaque;", "a: u64, b: u16",
     "A uint64; B uint16", "('a', c_uint64), ('b', c_uint16)", "ulong a; ushort b;"},
    {"flexible", nullptr, "uint32_t length; uint8_t data[];", "length: u32, data: [u8; 0]", "Length uint32",
     "('length', c_uint32), ('data', c_uint8 * 0)", "uint length;"},
    {"flexible_with_room", "`data` is a flexible array", "uint32_t length; uint32_t data[];",
     "length: u32, data: [u32; 1]", "Length uint32; Data [1]uint32",
     "('length', c_uint32), ('data', c_uint32 * 1)", "uint length; fixed uint data[1];"},
    {"arrays", nullptr, "char name[6]; int16_t gain[2]; struct pair two[2];",
     "name: [u8; 6], gain: [i16; 2], two: [Couple; 2]", "Name [6]byte; Gain [2]int16; Two [2]Couple",
     "('name', c_char * 6), ('gain', c_int16 * 2), ('two', Couple * 2)",
     "[MarshalAs(UnmanagedType.ByValTStr, SizeConst = 6)] string name; fixed short gain[2]; "
     "[MarshalAs(UnmanagedType.ByValArray, SizeConst = 2)] Couple[] two;"},
    {"narrow", "`umask` takes 4 bytes in C, and 2 bytes", "uint32_t mode, umask; uint64_t quota;",
     "mode: u32, umask: u16, quota: u64", "Mode uint32; Umask uint16; Quota uint64",
     "('mode', c_uint32), ('umask', c_uint16), ('quota', c_uint64)", "uint mode; ushort umask; ulong quota;"},
    {"narrow_and_renamed", "`b` takes 4 bytes in C, and `y` takes 2 bytes", "uint32_t a, b;",
     "x: u32, y: u16", "x uint32; y uint16", "('x', c_uint32), ('y', c_uint16)", "uint x; ushort y;"},
    {"wide_bool", "`on` takes 1 byte in C, and 4 bytes", "_Bool on; int level;", "on: i32, level: i32",
     "On int32; Level int32", "('on', c_int), ('level', c_int)", "bool on; int level;"},
    {"swapped", "`width` is at 0 in C, and at 4", "int width, height;", "height: i32, width: i32",
     "Height, Width int32", "('height', c_int), ('width', c_int)", "int height, width;"},
    {"last_missing", "`retries` is missing", "uint64_t sent; uint16_t errors, retries;",
     "sent: u64, errors: u16", "Sent uint64; Errors uint16", "('sent', c_uint64), ('errors', c_uint16)",
     "ulong sent; ushort errors;"},
    {"one_more", "`more` is only in", "uint64_t sent; uint16_t errors;", "sent: u64, errors: u16, more: u16",
     "Sent uint64; Errors, more uint16", "('sent', c_uint64), ('errors', c_uint16), ('more', c_uint16)",
     "ulong sent; ushort errors, more;"},
    {"not_floating", "`ratio` is ", "float ratio;", "ratio: u32", "Ratio uint32", "('ratio', c_uint32),",
     "uint ratio;"},
    {"other_elements", "has elements of 2 bytes in C", "int16_t gain[4];", "gain: [i32; 2]", "Gain [2]int32",
     "('gain', c_int32 * 2),", "fixed int gain[2];"},
    {"longer_array", "`name` takes 6 bytes in C", "int n; char name[6];", "n: i32, label: [u8; 8]",
     "N int32; Label [8]byte", "('n', c_int), ('label', c_char * 8)", "int n; fixed byte label[8];"},
    {"bits_cut_short", "`high` is missing", "uint32_t size; unsigned low : 8, high : 8;",
     "size: u32, bits: u8", "Size uint32; Bits uint8", "('size', c_uint32), ('bits', c_uint8)",
     "uint size; byte bits;"},
    {"other_bit_widths", "`low` takes 3 bits in C", "unsigned low : 3, high : 5;", nullptr, nullptr,
     "('low', c_uint, 4), ('high', c_uint, 4)", nullptr},
    {"wrong_within", "`p.first` takes 2 bytes in C, and 4 bytes", "struct pair p;", "p: Wide", "P Wide",
     "('p', Wide),", "Wide p;"},
    {"unpacked", "`b` is at 1 in C, and at 4", "uint8_t a; uint32_t b __attribute__((packed));",
     "a: u8, b: u32", "A uint8; B uint32", "('a', c_uint8), ('b', c_uint32)", "byte a; uint b;"},
});

// The pattern gets each sample's name and its members.
inline std::string samples_in(const char* BindingSample::* language, const char* pattern) {
  std::string source;
  for (const BindingSample& sample : kBindingSamples) {
    if (sample.*language != nullptr)
      vappend(source, pattern, fmt::make_format_args(sample.name, sample.*language));
  }
  return source;
}

inline std::string samples_header() {
  return "#include <stdint.h>\nstruct pair { int16_t first; int32_t second; };\n" +
         samples_in(&BindingSample::c, "struct {} {{ {} }};\n");
}

}  // namespace structlayout
