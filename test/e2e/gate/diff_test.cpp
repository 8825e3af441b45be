// Verdicts on pairs of headers. The labels are model-labelled.
#include "harness/sandbox.h"
#include "support/format.h"

namespace structlayout {
namespace {

constexpr const char* kFive = "--target=linux-x64,linux-x86,arm-none-eabi,win32,win64";

Outcome diff(const std::string& before, const std::string& after, const std::string& arguments = "") {
  const Sandbox box;
  box.write("old.h", before);
  box.write("new.h", after);
  return box.run("diff old.h new.h " + arguments);
}

struct Pair {
  const char* verdict;  // The gravest change's severity and code, or "" for none.
  const char* before;
  const char* after;
  const char* arguments = "";
};

class Verdicts : public testing::TestWithParam<Pair> {};

TEST_P(Verdicts, AreGiven) {
  const Pair& pair = GetParam();
  SCOPED_TRACE(text("{}\n{}", pair.before, pair.after));
  const Outcome outcome = diff(pair.before, pair.after, text("--format=json {} {}", kFive, pair.arguments));
  const JsonDocument document = outcome.json();
  const JsonValue& changes = document["changes"];
  EXPECT_EQ(changes.items().empty()
                ? ""
                : text("{} {}", changes[0]["severity"].string(), changes[0]["code"].string()),
            pair.verdict);
  EXPECT_EQ(outcome.exit, std::string_view(pair.verdict).starts_with("breaking") ? 1 : 0) << outcome;
}

constexpr const char* kTwo = "struct s { int a; int b; };";
constexpr const char* kHoled = "struct s { char a; int b; };";
constexpr const char* kSpare = "struct s { int a; int reserved[4]; };";
INSTANTIATE_TEST_SUITE_P(
    Records, Verdicts,
    testing::Values(
        Pair{"", kTwo, "/* words */\nstruct s { int a;\n int b; };"},
        Pair{"breaking member-appended", kTwo, "struct s { int a; int b; int c; };"},
        Pair{"compatible extended", kTwo, "struct s { int a; int b; int c; };", "--extensible=s"},
        Pair{"breaking member-inserted", kTwo, "struct s { int a; int c; int b; };", "--extensible=s"},
        Pair{"", kTwo, "struct s { char z; };", "--ignore=s"},
        Pair{"breaking member-removed", kTwo, "struct s { int b; };"},
        Pair{"breaking member-removed", kTwo, "struct s { int a; int reserved; };"},
        Pair{"breaking members-reordered", kTwo, "struct s { int b; int a; };"},
        Pair{"breaking member-retyped", kTwo, "struct s { int a; unsigned b; };"},
        Pair{"breaking member-retyped", kTwo, "struct s { int a; long b; };"},
        Pair{"breaking members-reordered", kTwo, "union s { int b; int a; };"},
        Pair{"breaking alignment-changed", kTwo, "struct __attribute__((aligned(8))) s { int a; int b; };"},
        Pair{"breaking byte-order-changed", kTwo,
             "struct __attribute__((scalar_storage_order(\"big-endian\"))) s { int a; int b; };"},
        Pair{"breaking removed", kTwo, "struct s; void f(struct s *);"},
        Pair{"breaking member-renamed", kTwo, "struct s { int a; int bee; };"},
        Pair{"breaking renamed", kTwo, "struct t { int a; int b; };"},
        Pair{"compatible union-member-added", kTwo, "struct s { int a; union { int b; float c; }; };"},
        Pair{"compatible respelled", kTwo, "typedef int i32; struct s { const i32 a; struct { int b; }; };"},
        Pair{"breaking hole-filled", kHoled, "struct s { char a; char c; int b; };"},
        Pair{"compatible padding-named", kHoled, "struct s { char a; char reserved[3]; int b; };"},
        Pair{"breaking packing-changed", kHoled,
             "#pragma pack(push, 2)\nstruct s { char a; int b; };\n#pragma pack(pop)\n"},
        Pair{"compatible reserved-consumed", kSpare, "struct s { int a; int x; int reserved[3]; };"},
        Pair{"breaking member-resized", kSpare, "struct s { int a; int reserved[5]; };"},
        Pair{"compatible reserved-consumed", "struct s { unsigned a:1, :31; };",
             "struct s { unsigned a:1, b:1, :30; };"},
        Pair{"breaking member-resized", "struct s { unsigned a:3, b:5; };",
             "struct s { unsigned a:3, b:6; };"},
        Pair{"breaking member-retyped", "struct s { unsigned a:4, b:4; };",
             "struct s { unsigned a:4; unsigned char b:4; };"},
        Pair{"breaking member-inserted", "union u { int a; };", "union u { int a; char b[8]; };"},
        Pair{"review renamed", "typedef struct a { int x; } t;", "typedef struct b { int x; } t;"},
        Pair{"compatible respelled", "typedef struct { int x; } t;", "typedef struct tag { int x; } t;"},
        Pair{"breaking member-retyped", "struct s { struct { int x; } *p; };",
             "struct s { struct { float x; } *p; };"},
        Pair{"breaking member-retyped", "struct s { int *p; };", "struct s { short *p; };"},
        Pair{"review pointee-changed", "struct t { int a; }; struct s { void *p; };",
             "struct t { int a; }; struct s { struct t *p; };"},
        Pair{"breaking member-retyped",
             "struct a { int x; }; struct b { float x; }; struct s { struct a m; };",
             "struct a { int x; }; struct b { float x; }; struct s { struct b m; };"}));

INSTANTIATE_TEST_SUITE_P(
    Symbols, Verdicts,
    testing::Values(
        Pair{"breaking enumerator-inserted", "enum e { A, B };", "enum e { A, X, B };"},
        Pair{"breaking enumerator-changed", "enum { A, B, C };", "enum { A, C, B };"},
        Pair{"breaking enumerator-removed", "enum e { A, B };", "enum e { A };"},
        Pair{"breaking enum-resized", "enum e { A };", "enum e { A, B = 300 };"},
        Pair{"breaking sentinel-moved", "enum e { A, E_COUNT };", "enum e { A, B, E_COUNT };"},
        Pair{"breaking enumerator-inserted", "enum e { A, OP_MAX, OP_MIN };",
             "enum e { A, B, OP_MAX, OP_MIN };"},
        Pair{"breaking sentinel-moved", "enum e { A, O_LASTENTRY };", "enum e { A, B, O_LASTENTRY };"},
        Pair{"breaking enumerator-renamed", "enum e { A, B };", "enum e { A, BEE };"},
        Pair{"compatible enumerator-added", "enum e { A };", "enum e { A, B };"},
        Pair{"breaking macro-changed", "#define F (1u << 2)\n", "#define F (1u << 3)\n"},
        Pair{"", "#define F (1 << 2)\n#define HERE __LINE__\n", "\n#define F 4\n#define HERE __LINE__\n"},
        Pair{"compatible added", "#define F 4\n", "enum { F = 4 };"},
        Pair{"breaking signature-changed", "int f(int);", "int f(int, ...);"},
        Pair{"breaking signature-changed", "int f(int);",
             "#ifdef _WIN32\n#define CC __stdcall\n#else\n#define CC\n#endif\nint CC f(int);"},
        Pair{"compatible respelled", "int f(char *a); void g(void);", "int f(const char *b); void g();"},
        Pair{"breaking removed", "int f(int); int g(void);", "int f(int);"},
        Pair{"breaking type-changed", "extern int v[2];", "extern int v[3];"},
        Pair{"breaking linkage-changed", "extern int v;", "extern _Thread_local int v;"},
        Pair{"breaking type-changed", "typedef int id;", "typedef long long id;"},
        Pair{"breaking type-changed", "typedef void (*cb)(int);", "typedef void (*cb)(double);"}));

// What real compilers do with these is in each comment.
INSTANTIATE_TEST_SUITE_P(
    Calls, Verdicts,
    testing::Values(
        // GCC on x86-64 moves the argument from xmm0 to rdi.
        Pair{"breaking passing-changed", "struct s { float a; float reserved; }; void f(struct s);",
             "struct s { float a; int x; }; void f(struct s);"},
        Pair{"breaking passing-changed", "union u { double d; }; struct s { union u m; }; struct s f(void);",
             "union u { double d; int i; }; struct s { union u m; }; struct s f(void);"},
        // It stays where it was.
        Pair{"compatible reserved-consumed", "struct s { float a; float reserved; }; void f(struct s);",
             "struct s { float a; float b; }; void f(struct s);"},
        Pair{"compatible union-member-added", "union u { double d; }; void f(union u *);",
             "union u { double d; int i; }; void f(union u *);"},
        // Under g++, `struct d : s { char x; }` shrinks from 12 bytes to 8.
        Pair{"breaking construction-changed", "struct s { int a; char c; };",
             "struct s { int a; char c; s(); };", "-x c++"},
        Pair{"breaking pod-changed", "struct s { int a; char c; };", "struct s { int a; char c; s() {} };",
             "-x c++"},
        // The library no longer holds the symbol, or never did.
        Pair{"breaking removed", "struct s { int a; void f(); };",
             "struct s { int a; void f(); }; inline void s::f() {}", "-x c++"},
        Pair{"breaking removed", "struct s { int a; static int v; };",
             "struct s { int a; static int v; }; inline int s::v;", "-x c++"},
        // The symbol changes: everywhere, and then under MSVC.
        Pair{"breaking linkage-changed", "inline namespace v1 { void f(); }",
             "inline namespace v2 { void f(); }", "-x c++"},
        Pair{"breaking linkage-changed", "struct s { int a; void f(); };",
             "struct s { int a; private: void f(); };", "-x c++"}));

TEST(RootCause, IsReportedOnceWithWhatItMoved) {
  const std::string users = "struct mid { struct in i; int after; }; struct out { struct mid m[2]; }; ";
  const JsonDocument document =
      diff("struct in { int a; };" + users, "struct in {\n int flags;\n int a; };" + users,
           text("--format=json {}", kFive))
          .json();
  ASSERT_EQ(document["changes"].items().size(), 1U);
  const JsonValue& change = document["changes"][0];
  EXPECT_EQ(change["line"].whole(), 2U);
  EXPECT_EQ(change["targets"].items().size(), 5U);
  EXPECT_NO_THROW(element_with(change["effects"], "message", "struct out: size 16 -> 24"));
}

TEST(RootCause, MayBeATypedef) {
  const std::string users = " struct s { id a; }; void f(id);";
  EXPECT_THAT(diff("typedef short id;" + users, "typedef int id;" + users), Says(1, "1 breaking"));
}

TEST(RootCause, MayBeAPackValueThatLeaks) {
  const Sandbox box;
  const std::string api = "#include \"wire.h\"\nstruct a { char c; int i; }; struct b { char c; short i; };";
  box.write("old/api.h", api);
  box.write("new/api.h", api);
  box.write("old/wire.h", "#pragma pack(push, 1)\nstruct w { char c; };\n#pragma pack(pop)\n");
  box.write("new/wire.h", "#pragma pack(push, 1)\nstruct w { char c; };\n");
  const Outcome outcome = box.run("diff old new");
  EXPECT_THAT(outcome, Says(1, "pack(1) leaks from new/wire.h:1"));
  EXPECT_THAT(outcome, Says(1, "1 breaking"));
}

TEST(RootCause, AMacroThatTwoHeadersShowIsOneChange) {
  const Sandbox box;
  for (const auto& [side, value] : {std::pair("old", 1), std::pair("new", 2)}) {
    box.write(text("{}/a.h", side), text("#define M (S + {})\n", value));
    box.write(text("{}/b.h", side), "#define S 4\n#include \"a.h\"\n");
  }
  const Outcome outcome = box.run("diff old new --width=200");
  EXPECT_THAT(outcome, Says(1, "macro M: changed from 5 to 6\n"));
  EXPECT_THAT(outcome.out, testing::Not(testing::HasSubstr("like it")));
}

TEST(Messages, NameARespelledRecordOnce) {
  EXPECT_THAT(diff("struct s { int a, b; }; struct t { int c; };",
                   "typedef int n; struct s { n a, b; }; struct t { n c; };"),
              Says(0, "2 declarations: respelled (s, t)"));
}

TEST(Messages, GiveTheConditionForANewVirtualFunction) {
  EXPECT_THAT(diff("struct B { virtual void a(); };", "struct B { virtual void a(); virtual void b(); };",
                   "-x c++ --width=200"),
              Says(1, "if no code outside the library derives from this class, pass `--extensible=B`"));
}

TEST(Review, FailsOnlyOnRequest) {
  EXPECT_EQ(diff("struct s { void *p; };", "struct s { int *p; };").exit, 0);
  EXPECT_EQ(diff("struct s { void *p; };", "struct s { int *p; };", "--fail-on=review").exit, 1);
}

TEST(Messages, ShowTypesAndNotTheirEncodingInALock) {
  const Outcome outcome = diff("typedef int t; struct s { t *p[2]; };\n#define F(x) x\n",
                               "typedef float t; struct s { t *p[2]; };\n#define F(x) -x\n", "--ignore=t");
  EXPECT_THAT(outcome, Says(1, "from `int32_t *[2]` to"));
  EXPECT_THAT(outcome, Says(1, "macro F: changed\n"));
}

TEST(Messages, DrawNothingForAnAppendedMember) {
  EXPECT_THAT(diff(kTwo, "struct s { int a; int b; int c; };").out, testing::Not(testing::HasSubstr("+--")));
}

}  // namespace

}  // namespace structlayout
