// Headers for a target whose own SDK or C++ library is not at hand.
#include "harness/sandbox.h"
#include "support/format.h"

namespace structlayout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kMinGwWindowsHeader = "/usr/share/mingw-w64/include/windows.h";

std::vector<std::string> stand_ins_of(const JsonValue& records, const std::string& name) {
  std::vector<std::string> found;
  if (const JsonValue* all = element_with(records, "name", name).find("stand_ins")) {
    for (const JsonValue& each : all->items())
      found.push_back(text("{} of {}", each["name"].string(), each["from"].string()));
  }
  return found;
}

std::vector<std::string> listed_names(const Outcome& outcome) {
  const JsonDocument report = outcome.json();
  std::vector<std::string> names;
  for (const JsonValue& record : report["results"][0]["records"].items())
    names.push_back(record["name"].string());
  return names;
}

TEST(StandInWindowsSdk, ReadsWhatMidlWrites) {
  REQUIRE_INSTALLED(kMinGwWindowsHeader);
  const Sandbox box;
  box.write("s.h", R"(
#define __REQUIRED_RPCNDR_H_VERSION__ 500
#include "rpc.h"
#include "rpcndr.h"
#if __RPCNDR_H_VERSION__ < __REQUIRED_RPCNDR_H_VERSION__
#error too old
#endif
struct s { UINT count; _Field_size_(count) UINT64 *rates; };
DECLSPEC_CHPE_PATCHABLE void name(_Deref_out_opt_z_ char **out, _In_opt_count_(n) int *in, int n);
)");
  EXPECT_THAT(box.run("s.h --target=win64 -D WIN32_LEAN_AND_MEAN"), Says(0, "size 16, align 8"));
}

TEST(StandInWindowsSdk, TheStepForAnAnnotationWorks) {
  REQUIRE_INSTALLED(kMinGwWindowsHeader);
  const Sandbox box;
  box.write("s.h", "#include <stddef.h>\nstruct s { size_t n; };\n_Check_return_ int f(_In_ struct s *s);\n");
  EXPECT_THAT(box.run("s.h --target=win64"), Says(2, "pass -- -include sal.h"));
  EXPECT_THAT(box.run("s.h --target=win64 -- -include sal.h"), Says(0, "size 8, align 8"));
}

// Microsoft's compiler does not define them: <windows.h> does.
TEST(StandInWindowsSdk, ProcessorMacrosComeWithWindowsH) {
  REQUIRE_INSTALLED(kMinGwWindowsHeader);
  const Sandbox box;
  box.write("s.h", R"(
#include <stdio.h>
#if defined(_X86_) || defined(_AMD64_) || defined(_ARM_) || defined(_ARM64_)
#error too early
#endif
#include <windef.h>
#if defined(_X86_) + defined(_AMD64_) + defined(_ARM_) + defined(_ARM64_) != 1 || \
    defined(_X86_) != defined(_M_IX86) || defined(_AMD64_) != defined(_M_X64) || defined(_ARM64_) != defined(_M_ARM64)
#error wrong
#endif
struct s { DWORD a; };
)");
  EXPECT_THAT(box.run("s.h --target=win32,win64,win-arm,win-arm64 -x c"), Says(0, "sizeof(struct s) = 4"));
}

TEST(StandInWindowsSdk, IsNamedOnTheRecordsThatRestOnIt) {
  REQUIRE_INSTALLED(kMinGwWindowsHeader);
  const Sandbox box;
  box.write("s.h", R"(
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
struct plain { DWORD a; HANDLE b; RECT *c; char path[MAX_PATH]; };
struct direct { CRITICAL_SECTION lock; GUID ids[2]; };
struct outer { struct direct inner; };
struct bounds { char face[LF_FACESIZE]; char copy[sizeof(RECT)]; };
)");
  const JsonDocument report = box.run("s.h --target=win64 --format=json").json();
  const JsonValue& records = report["results"][0]["records"];
  EXPECT_THAT(stand_ins_of(records, "plain"), IsEmpty());
  EXPECT_THAT(stand_ins_of(records, "direct"),
              ElementsAre("CRITICAL_SECTION of MinGW-w64", "GUID of MinGW-w64"));
  EXPECT_EQ(stand_ins_of(records, "outer"), stand_ins_of(records, "direct"));
  EXPECT_THAT(stand_ins_of(records, "bounds"), ElementsAre("LF_FACESIZE of MinGW-w64", "RECT of MinGW-w64"));
  EXPECT_THAT(box.run("s.h --target=win64 -r outer").out,
              HasSubstr("rests on stand-in headers (MinGW-w64): CRITICAL_SECTION"));
  EXPECT_THAT(box.run("s.h --target=mingw64 -r outer").out, Not(HasSubstr("stand-in")));
}

TEST(StandInCxxLibrary, AnIncludeThatNoRecordNeedsStopsNothing) {
  const Sandbox box;
  box.write("s.hpp", R"(
#include <string>
#include <type_traits>
struct s { char valid; double angle; const std::string *name; };
static_assert(std::is_trivially_copyable<s>::value, "sent as bytes");
template <class T> struct is_pose : std::false_type {};
static_assert(!is_pose<int>::value, "");
inline std::string describe(const s &pose) { return *pose.name + std::to_string(pose.angle); }
)");
  EXPECT_THAT(box.run("s.hpp --target=win64,iar"), Says(0, "size 24, align 8"));
  EXPECT_THAT(box.run("s.hpp --target=macos --local"), Says(0, "size 24, align 8"));
}

TEST(StandInCxxLibrary, DoesNotGuessTheFastIntegers) {
  EXPECT_THAT(shape("#include <cstdint>\nstruct s { std::uint_fast16_t a; };", "--target=iar -x c++"),
              HasSubstr("depends on uint_fastN_t"));
}

TEST(StandInCxxLibrary, OnlyTheRecordsThatRestOnAnUnknownTypeAreRefused) {
  const Sandbox box;
  box.write("s.hpp", R"(
#include <array>
#include <atomic>
#include <iosfwd>
#include <type_traits>
#include <utility>
#include <initializer_list>
using unknown = std::initializer_list<int>;
template <unsigned N> struct bytes { char all[N]; };
struct three { char a[3]; };
struct known { std::array<std::atomic<int>, 2> a; unknown *b; };
struct member { unknown a; };
struct holder { member a[2]; };
struct base : unknown {};
struct element { std::pair<int, unknown> a; };
struct bound { char a[sizeof(unknown)]; };
struct argument { bytes<sizeof(unknown)> a; };
struct trait { bytes<std::alignment_of<unknown>::value> a; };
struct choice { std::conditional_t<(sizeof(unknown) > 8), int, char> a; };
struct aligned { alignas(unknown) char a; };
struct iterator { std::array<int, 2>::iterator a; };
struct no_elements { std::array<int, 0> a; };
struct padded_atomic { std::atomic<three> a; };
)");
  const Outcome outcome = box.run("s.hpp --target=win64 --format=json -r '[a-z]*[a-z]'");
  EXPECT_THAT(outcome, Says(2, "struct member depends on std::initializer_list<int>"));
  EXPECT_THAT(listed_names(outcome), ElementsAre("three", "known"));
  EXPECT_THAT(box.run("s.hpp --target=win64 -r known"),
              Says(0, "rests on stand-in headers (libc++): std::array"));
  EXPECT_THAT(box.run("lock s.hpp --target=win64"), Says(2, "--allow-gap=library-type"));
}

// Microsoft's library has its own #pragma pack, and an alignas in std::atomic.
TEST(StandInCxxLibrary, PackingReachesWhatItReachesInMicrosofts) {
  EXPECT_EQ(shape("#include <utility>\nstruct s { char a; std::pair<char, int> b; char c; };",
                  "--target=win64 --pack=1 -x c++"),
            "10/1 b@8 c@72");
  EXPECT_EQ(shape("#include <atomic>\n#pragma pack(1)\nstruct s { char a; std::atomic<int> b; };",
                  "--target=win64 -x c++"),
            "8/4 b@32");
}

TEST(StandInCxxLibrary, ShowsTheMacrosOfTheTargetsOwn) {
  constexpr const char* kSource =
      "#include <version>\nstruct s { char a;\n#ifdef _LIBCPP_VERSION\nchar b;\n#endif\n"
      "#ifdef __cpp_lib_optional\nchar c;\n#endif\n};";
  EXPECT_EQ(shape(kSource, "--target=win64 -x c++"), "1/1");
  EXPECT_EQ(shape(kSource, "--target=win64 -x c++ -- /std:c++17"), "2/1 c@8");
  EXPECT_EQ(shape(kSource, "--target=macos -x c++"), "3/1 b@8 c@16");
}

TEST(StandInCxxLibrary, IsApplesOwnButForTheTypesOfItsCLibrary) {
  const Sandbox box;
  box.write("s.hpp", "#include <string>\nstruct s { std::string a; };\nstruct t { std::mbstate_t a; };");
  const Outcome outcome = box.run("s.hpp --target=macos --format=json");
  EXPECT_THAT(outcome, Says(2, "struct t depends on mbstate_t"));
  EXPECT_THAT(listed_names(outcome), ElementsAre("s"));
}

}  // namespace
}  // namespace structlayout
