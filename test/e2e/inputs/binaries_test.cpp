// A binary as the input of each command.
#include "e2e/inputs/binaries_fixture.h"
#include "support/format.h"

namespace structlayout {
namespace {

using testing::HasSubstr;
using testing::Not;

class BinaryInput : public BuildsBinaries {};

constexpr const char* kWasteful = "struct s { char a; long b; char c; } v;";

TEST_F(BinaryInput, IsShownInEachFormat) {
  compile("a", kWasteful);
  EXPECT_THAT(box_.run("a.o"), Says(0, "(hole: b starts at a multiple of 8)"));
  EXPECT_THAT(box_.run("a.o").out, Not(HasSubstr("Clang agrees")));
  EXPECT_THAT(box_.run("a.o --summary"), Says(0, "a.c:1"));
  EXPECT_THAT(box_.run("a.o --format=html"), Says(0, "b starts at a multiple of 8"));
  EXPECT_THAT(box_.run("a.o --format=svg"), Says(0, "<svg"));
  EXPECT_EQ(query("a.o", ".[0] | [.clang, .size, .align, .file, .line, .unit, .reproduced]"),
            R"([null,24,8,"a.c",1,"a.c",true])");
}

TEST_F(BinaryInput, GivesNoAlignmentThatItCannotKnow) {
  compile("a", "struct plain { int a, b; } v; struct __attribute__((packed)) packed { int a, b; } w;");
  EXPECT_EQ(query("a.o", "map(.align)"), "[null,null]");
}

TEST_F(BinaryInput, InfersAPackValue) {
  compile("a", kWasteful, "-fpack-struct=2");
  EXPECT_THAT(box_.run("a.o"), Says(0, "ZP 2"));
  EXPECT_EQ(query("a.o", ".[0] | [.size, .reproduced]"), "[12,true]");
}

TEST_F(BinaryInput, SaysWhereItCannotExplainAHole) {
  compile("a", "struct s { char a; int : 32; int : 32; char b; } v;");
  EXPECT_EQ(query("a.o", ".[0] | [.size, .fields[1].bit_offset, .reproduced]"), "[13,96,false]");
  EXPECT_THAT(box_.run("a.o"), Says(0, "unnamed bit-field"));
  EXPECT_THAT(box_.run("a.o --summary"), Says(0, "a.c:1  (padding unexplained)"));
}

TEST_F(BinaryInput, KeepsNamesakesApart) {
  compile("a", "static struct state { int n; } v; void *a = &v;");
  compile("b", "static struct state { char name[9]; } v; void *b = &v;");
  make("$CC -shared a.o b.o -o lib.so");
  EXPECT_EQ(query("lib.so -r state", "map([.size, .unit])"), R"([[4,"a.c"],[9,"b.c"]])");
}

TEST_F(BinaryInput, FindsARecordByPatternOrTypedef) {
  compile("a", "typedef struct tag { int n; } name_t; name_t v; struct other { char c; } w;");
  EXPECT_EQ(query("a.o -r name_t", "map(.name)"), R"(["tag"])");
  EXPECT_EQ(query("a.o -r 'o*'", "map(.name)"), R"(["other"])");
  EXPECT_THAT(box_.run("a.o -r othre"), Says(2, "other"));
}

TEST_F(BinaryInput, ListsSystemAndLocalRecordsOnRequest) {
  compile("a",
          "#include <time.h>\nstruct tm t; struct own { int n; } v;\n"
          "int f(void) { struct frame { char c; } x = {1}; return x.c; }");
  EXPECT_EQ(query("a.o", "map(.name)"), R"(["own"])");
  EXPECT_THAT(query("a.o --all", "map(.name)"), HasSubstr(R"("tm")"));
  EXPECT_THAT(query("a.o --local", "map(.name)"), HasSubstr("frame"));
}

TEST_F(BinaryInput, GivesTheSameBytesOnAnyNumberOfThreads) {
  for (const std::string name : {"a", "b", "c", "d", "e"})
    compile(name, text("#include <stdio.h>\nstruct {0} {{ FILE f; char c; }} {0};", name));
  make("$CC -shared ?.o -o lib.so");
  const Outcome one = box_.run("lib.so --all -j1");
  EXPECT_THAT(one, Says(0, "struct e"));
  EXPECT_EQ(box_.run("lib.so --all -j4").out, one.out);
}

TEST_F(BinaryInput, IsReorderedButNeverRewritten) {
  compile("a", kWasteful);
  EXPECT_EQ(box_.run("reorder a.o --format=json").json()["records"][0]["sizes"][0]["best"].whole(), 16U);
  EXPECT_THAT(box_.run("reorder a.o --write"), Says(2, "a binary"));
  EXPECT_THAT(box_.run("reorder a.o --diff"), Says(2, "a binary"));
  EXPECT_EQ(box_.read("a.c"), kWasteful);
}

TEST_F(BinaryInput, HasAHeapCost) {
  compile("a", kWasteful);
  EXPECT_EQ(
      box_.run("heap a.o --allocator=glibc --format=json").json()["records"][0]["costs"][0]["bytes"].whole(),
      32U);
}

TEST_F(BinaryInput, HasOnlyItsOwnTarget) {
  compile("a", kWasteful);
  EXPECT_THAT(box_.run("a.o --target=cortex-m"), Says(2, "it was built for x86_64"));
  EXPECT_THAT(box_.run("a.o --pack=2"), Says(0, "size 24"));
  EXPECT_THAT(box_.run("matrix a.o"), Says(2, "a binary"));
}

TEST_F(BinaryInput, IsLockedAndChecked) {
  const auto rebuild = [&](const std::string& source) {
    compile("a", source);
    make("$CC -shared a.o -o lib.so");
    return box_.run("check");
  };
  rebuild("struct s { int a, b; }; int f(struct s *p) { return 0; } int g(int n) { return n; }");
  ASSERT_EQ(box_.run("lock lib.so").exit, 0);
  EXPECT_EQ(box_.run("check").exit, 0);
  EXPECT_THAT(rebuild("struct s { int b, a; }; int f(struct s *p) { return 0; } int g(int n) { return n; }"),
              Says(1, "struct s"));
  EXPECT_THAT(rebuild("struct s { int a, b; }; int f(struct s *p) { return 0; }"), Says(1, "removed"));
  EXPECT_THAT(
      rebuild("struct s { int a, b; }; int f(struct s *p) { return 0; } int g(double n) { return n; }"),
      Says(1, "double"));
}

TEST_F(BinaryInput, IsEitherSideOfADiffWithHeaders) {
  box_.write("old.h", "enum e { one }; struct s { char a; long b; enum e c; }; int f(struct s *);");
  box_.write("new.h", "enum e { one }; struct s { long b; char a; enum e c; }; int f(struct s *);");
  compile("a", "#include \"old.h\"\nint f(struct s *p) { return 0; }");
  EXPECT_EQ(box_.run("diff old.h a.o --fail-on=any").exit, 0);
  EXPECT_EQ(box_.run("diff a.o old.h --fail-on=any").exit, 0);
  EXPECT_THAT(box_.run("diff a.o new.h"), Says(1, "struct s"));
  EXPECT_THAT(box_.run("diff new.h a.o"), Says(1, "struct s"));
}

TEST_F(BinaryInput, SaysWhyItHasNoTypes) {
  box_.write("a.c", std::string(kWasteful) + "int main(void) { return 0; }");
  make("$CC -g0 a.c -o bare && $CC -g1 a.c -o lines && $CC a.c -o whole && head -c 3000 whole > cut");
  EXPECT_THAT(box_.run("bare"), Says(2, "build it with -g"));
  EXPECT_THAT(box_.run("lines"), Says(2, "rather than -g1"));
  EXPECT_THAT(box_.run("cut"), Says(2, "cut short"));
  make("$CC -gsplit-dwarf -c a.c && $CC a.o -o split && rm a.dwo");
  EXPECT_THAT(box_.run("split"), Says(2, "a.dwo, which was not found"));
}

TEST_F(BinaryInput, RefusesTheDebugFileOfAnotherBuild) {
  box_.write("a.c", std::string(kWasteful) + "int main(void) { return 0; }");
  make(
      "$CC a.c -o app && objcopy --only-keep-debug app app.debug && strip app && "
      "objcopy --add-gnu-debuglink=app.debug app && rm app.debug");
  EXPECT_THAT(box_.run("app"), Says(2, "app.debug, which was not found"));
  make("$CC -fpack-struct a.c -o other && objcopy --only-keep-debug other app.debug");
  EXPECT_THAT(box_.run("app"), Says(2, "from another build"));
}

TEST_F(BinaryInput, HasATargetForEachSliceOfAUniversalFile) {
  REQUIRE_INSTALLED("llvm-lipo-" STRUCTLAYOUT_LLVM);
  box_.write("a.c", kWasteful);
  make(
      "for p in arm64 x86_64; do clang-$V --target=$p-apple-macos12 -g -c a.c -o $p.o; done && "
      "llvm-lipo-$V -create arm64.o x86_64.o -output both");
  EXPECT_EQ(box_.run("both --format=json").json()["results"].items().size(), 2U);
  EXPECT_EQ(box_.run("both --arch=arm64 --format=json").json()["results"].items().size(), 1U);
}

TEST_F(BinaryInput, OneSourceIsNoBreakHoweverItWasBuilt) {
  REQUIRE_INSTALLED(kClangLinux);
  box_.write("s.hpp", R"(#include <map>
#include <string>
#include <vector>
template <int N> struct Pool { enum { kItems = N }; char items[kItems]; };
struct S { S(); virtual ~S(); int f(int); std::vector<ELEMENT> v; std::map<std::string, long> m; Pool<1> a; Pool<2> b; };
)");
  box_.write("s.cpp",
             "#include \"s.hpp\"\nS::S() {} S::~S() {} int S::f(int n) { return n + a.kItems + b.kItems; }");
  const std::string library = " -g -fPIC -shared s.cpp -DELEMENT=long -o ";
  make("$CC" + library + "gcc.so && $CC -fdebug-types-section" + library +
       "units.so && clang-$V -fstandalone-debug" + library + "clang.so && $CC" + library +
       "lines.so -g1 && $CC -shared s.cpp -DELEMENT=double -o other.so");
  for (const char* other : {"units.so", "clang.so", "s.hpp -DELEMENT=long"})
    EXPECT_THAT(box_.run(std::string("diff gcc.so ") + other), Says(0, "")) << other;
  EXPECT_THAT(box_.run("diff gcc.so lines.so"), Says(2, "rather than -g1"));
  EXPECT_THAT(box_.run("diff gcc.so other.so"), Says(1, "`v`"));
  EXPECT_THAT(box_.run("diff s.hpp other.so -DELEMENT=long"), Says(1, "`v`"));
}

TEST_F(BinaryInput, CountsNoUnplacedVirtualBaseAsPadding) {
  box_.write("s.cpp", "#include <sstream>\nstruct Log : std::ostringstream { char c; } log_;");
  make("$CC -c s.cpp");
  EXPECT_EQ(query("s.o -r Log", ".[0] | [.padding_bits, .align]"), "[0,null]");
}

}  // namespace
}  // namespace structlayout
