// Headers are read as their build, or their folder, reads them.
#include "harness/sandbox.h"
#include "support/format.h"
#include "support/strings.h"

namespace structlayout {
namespace {

using testing::HasSubstr;
using testing::Not;

class Context : public testing::Test {
 protected:
  // Adds an entry to the database.
  void build(const std::string& source, const std::string& contents, const std::string& command = "gcc") {
    box.write(source, contents);
    entries_.push_back(text(R"({{"directory": "{}", "file": "{}", "command": "{} -c {}"}})", box.path(""),
                            source, command, source));
    box.write("compile_commands.json", text("[{}]", join(entries_, ",")));
  }

  // "a:4 b:8", on all targets; or else the messages.
  std::string sizes(const std::string& arguments) const {
    const Outcome outcome = box.run(arguments + " --format=json");
    if (outcome.exit != 0) return outcome.out + outcome.err;
    std::vector<std::string> found;
    const JsonDocument document = outcome.json();
    for (const JsonValue& result : document["results"].items()) {
      for (const JsonValue& record : result["records"].items())
        found.push_back(text("{}:{}", record["name"].string(), record["size"].whole()));
    }
    return join(found, " ");
  }

  Sandbox box;  // NOLINT(*-non-private-member-variables-in-classes,readability-identifier-naming)

 private:
  std::vector<std::string> entries_;
};

constexpr const char* kSized = "struct s { char a[N]; };\n";
constexpr const char* kIncludesIt = "#include \"s.h\"\n";

TEST_F(Context, AHeaderTakesTheFlagsOfItsIncluderAndNotOfANamesake) {
  box.write("a/s.h", kSized);
  box.write("a/middle.h", kIncludesIt);
  build("a/s.c", "#if 0\n#include \"s.h\"\n#endif\n", "gcc -DN=1");
  build("far/away/user.c", "#define NAME <middle.h>\n#include NAME\n", "gcc -DN=2 -Ia");
  EXPECT_EQ(sizes("a/s.h -p ."), "s:2");
  EXPECT_EQ(box.run("a/s.h -p .").err, "");
}

TEST_F(Context, WhatTheSourcePutsFirstCountsButIsNotListed) {
  box.write("first.h", "struct first { int x; };\n#define N 3\n");
  box.write("inner.h", "#pragma once\nstruct inner { short x; };\n");
  box.write("s.h", text("#include \"inner.h\"\n{}", kSized));
  build("a.c",
        "#include \"inner.h\"\n#include \"first.h\"\n#include \"s.h\"\nstruct later { int x; };\nnonsense;");
  EXPECT_EQ(sizes("s.h -p ."), "inner:2 s:3");
}

TEST_F(Context, APackValueAroundTheIncludeCountsAndIsNoLeak) {
  box.write("s.h", "struct s { char a; int b; };");
  build("a.cpp",
        "extern \"C\" {\n#pragma pack(push, 1)\n#include \"s.h\"\nint x;\n}\nint y;\n#pragma pack(pop)\n",
        "g++");
  EXPECT_EQ(sizes("s.h -p ."), "s:5");
  EXPECT_EQ(box.run("s.h -p .").err, "");
}

TEST_F(Context, EachConfigurationShowsItsLayout) {
  box.write("s.h", kSized);
  build("a.c", kIncludesIt, "gcc -DN=1");
  build("a.c", kIncludesIt, "gcc -DN=2");
  build("b.c", kIncludesIt, "gcc -DN=3");
  EXPECT_EQ(sizes("s.h -p ."), "s:1 s:2 s:3");
  EXPECT_THAT(box.run("a.c -p ."), Says(0, "1 byte through a.c with -DN=1"));
}

TEST_F(Context, AllConfigurationsAreRead) {
  box.write("s.h", kSized);
  std::string expected;
  for (int i = 10; i < 22; ++i) {
    build(text("{}.c", i), kIncludesIt, text("gcc -DN={}", i));
    append(expected, "{}s:{}", i == 10 ? "" : " ", i);
  }
  EXPECT_EQ(sizes("s.h -p ."), expected);
}

// The second source would fail if it were read.
TEST_F(Context, AMacroThatTheHeaderDoesNotNameMakesNoConfiguration) {
  box.write("s.h", kSized);
  build("a.c", kIncludesIt, "gcc -DN=1 -DUNIT=1");
  build("b.c", text("nonsense n;\n{}", kIncludesIt), "gcc -DN=1 -DUNIT=2");
  EXPECT_EQ(box.run("s.h -p .").err, "");
}

TEST_F(Context, WhatTheSourcePutsBeforeTheHeaderMakesAConfiguration) {
  box.write("s.h", "#ifndef N\n#define N 1\n#endif\nstruct s { char a[N]; word w; };\n");
  box.write("short.h", "typedef short word;\n");
  box.write("int.h", "typedef int word;\n");
  build("a.c", "#include \"short.h\"\n#include \"s.h\"\n");
  build("b.c", "#include \"int.h\"\n#include \"s.h\"\n");
  build("c.c", "#define N 10\n#include \"short.h\"\n#include \"s.h\"\n");
  build("d.c", "#include \"int.h\"\n#pragma pack(1)\n#include \"s.h\"\n");
  build("e.c", "typedef char word;\n#include \"s.h\"\n");
  EXPECT_EQ(sizes("s.h -p ."), "s:4 s:8 s:12 s:5 s:2");
}

TEST_F(Context, AMacroThatOnlyTheCLibraryTestsMakesAConfiguration) {
  REQUIRE_INSTALLED("i686-linux-gnu-gcc-12");
  box.write("s.h", "#include <sys/types.h>\nstruct s { off_t at; };\n");
  build("a.c", kIncludesIt, "i686-linux-gnu-gcc");
  build("b.c", kIncludesIt, "i686-linux-gnu-gcc -D_FILE_OFFSET_BITS=64");
  EXPECT_EQ(sizes("s.h -p ."), "s:4 s:8");
}

TEST_F(Context, ACxxSourceWithOtherMacrosIsAConfigurationOfACHeader) {
  box.write("s.h", kSized);
  build("a.c", kIncludesIt, "gcc -DN=1");
  build("b.cpp", kIncludesIt, "g++ -DN=2");
  EXPECT_EQ(sizes("s.h -p ."), "s:1 s:2");
}

TEST_F(Context, AHeaderReadWithoutItsGeneratedConfigurationIsRefused) {
  box.write("s.h", "#ifndef S_H\n#define S_H\nstruct s { int a;\n#if WIDE\nint b;\n#endif\n};\n#endif\n");
  build("a.c", "#include \"config.h\"\n#include \"s.h\"\n");
  const Outcome outcome = box.run("s.h -p .");
  EXPECT_THAT(outcome, Says(2, "s.h:4: error: WIDE is tested here"));
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(sizes("s.h -p . --allow-gap=undefined-macro"), "s:4");
  box.write("config.h", "#define WIDE 1\n");
  EXPECT_EQ(sizes("s.h -p ."), "s:8");
}

TEST_F(Context, ASourceThatIsNotForTheTargetIsAGapOnlyIfItGivesTheHeaderAMacro) {
  box.write("s.h", "#ifndef N\n#define N 1\n#endif\nstruct s { char a[N]; };\n");
  build("a.c", "#include <sys/epoll.h>\n#include \"s.h\"\n");
  EXPECT_EQ(sizes("s.h -p . --target=cortex-m"), "s:1");
  box.write("a.c", "#include <sys/epoll.h>\n#define N 2\n#include \"s.h\"\n");
  EXPECT_THAT(box.run("s.h -p . --target=cortex-m"), Says(2, "N is tested here"));
}

TEST_F(Context, PortableNeverDropsABuild) {
  box.write("s.h", "struct s { char a; int b; };");
  build("a.c", kIncludesIt, "avr-gcc -mmcu=atmega328p");
  box.write("tool/b.c", "");
  box.write("tool/compile_commands.json",
            text(R"([{{"directory": "{}", "file": "b.c", "command": "gcc -c b.c"}}])", box.path("tool")));
  EXPECT_THAT(box.run("portable s.h -p . -p tool"), Says(1, "struct s"));
  EXPECT_THAT(box.run("portable -p . -p tool"), Says(2, "no record in common"));
  box.write("tool/b.c", kIncludesIt);
  box.write("tool/s.h", box.read("s.h"));
  EXPECT_THAT(box.run("portable -p . -p tool"), Says(1, "struct s"));
}

TEST_F(Context, AFolderIncludesItsHeadersWithNoEnding) {
  box.write("inc/Core", "// A library.\n#pragma once\nstruct Matrix { float cells[4]; };\n");
  box.write("inc/README", "Each header starts with #pragma once.\n");
  EXPECT_EQ(sizes("inc"), "Matrix:16");
}

TEST_F(Context, AnSdkThatTheBuildCompilesIsItsOwnAndAPrebuiltLibraryIsNot) {
  box.write("sdk/radio/include/radio.h", "struct beacon { int clock; };");
  box.write("vendor/zip/include/zip.h", "struct zip { int level; };");
  const std::string flags = "gcc -isystem sdk/radio/include -isystem vendor/zip/include";
  build("sdk/core/core.c", "#include <radio.h>\n#include <zip.h>\n", flags);
  build("app.c", "", flags);
  EXPECT_EQ(sizes("-p ."), "beacon:4");
  EXPECT_THAT(box.run("-p . --summary"), Says(0, "  sdk/radio/include/radio.h:1"));
}

TEST_F(Context, ASourceInAnotherLanguageIsAGap) {
  build("a.c", "struct s { int a; };");
  build("view.m", "struct point { long x; };", "clang");
  EXPECT_THAT(box.run("-p ."), Says(0, "view.m: warning: this source is in Objective-C"));
  EXPECT_THAT(box.run("portable -p ."), Says(2, "view.m: error"));
  EXPECT_THAT(box.run("portable -p . --exclude=*.m"), Says(0, ""));
}

TEST_F(Context, PortableIncludesTheTargetOfTheBuild) {
  box.write("s.h", "struct s { unsigned char a; float b; };");
  build("a.c", kIncludesIt, "avr-gcc -mmcu=atmega328p");
  EXPECT_THAT(box.run("portable s.h"), Says(0, ""));
  EXPECT_THAT(box.run("portable s.h -p ."), Says(1, "avr"));
}

TEST_F(Context, PortableComparesTwoBuildsEvenForOneTarget) {
  box.write("s.h", kSized);
  build("a.c", text("{}struct own {{ long l; }};", kIncludesIt), "gcc -DN=1");
  const auto other_build = [&](const char* flag) {
    box.write(
        "tool/compile_commands.json",
        text(R"([{{"directory": "{}", "file": "b.c", "command": "gcc {} -c b.c"}}])", box.path(""), flag));
    return box.run("portable -p . -p tool");
  };
  box.write("b.c", kIncludesIt);
  EXPECT_THAT(other_build("-DN=1"), Says(0, ""));
  EXPECT_THAT(other_build("-DN=2"), Says(1, "two layouts"));
}

TEST_F(Context, ANamedTargetTakesItsOwnConfiguration) {
  box.write("s.h", kSized);
  build("tool.c", kIncludesIt, "x86_64-linux-gnu-gcc -DN=1");
  build("firmware.c", kIncludesIt, "arm-none-eabi-gcc -DN=2");
  EXPECT_EQ(sizes("s.h -p . --target=arm-none-eabi"), "s:2");
}

TEST_F(Context, ALockOfAMixedBuildKeepsEachHeaderToItsTarget) {
  box.write("inc/tool.h", "#ifdef __arm__\n#error\n#endif\nstruct tool { int x; };");
  box.write("inc/s.h", kSized);
  build("tool.c", "#include \"inc/tool.h\"\n", "x86_64-linux-gnu-gcc");
  build("firmware.c", "#include \"inc/s.h\"\n", "arm-none-eabi-gcc -DN=2");
  ASSERT_EQ(box.run("lock inc -p .").exit, 0);
  EXPECT_EQ(box.run("check").exit, 0);
  box.write("inc/s.h", "struct s { int a[N]; };");
  EXPECT_EQ(box.run("check").exit, 1);
}

TEST_F(Context, AnInferenceSaysWhereItIsFrom) {
  box.write("near/s.h", kSized);
  build("far/s.c", "", "gcc -DN=1");
  build("near/b.c", "", "gcc -DN=2");
  EXPECT_EQ(sizes("near/s.h -p ."), "s:2");
  EXPECT_THAT(box.run("near/s.h -p ."), Says(0, "read alone with the flags of near/b.c"));
}

TEST_F(Context, NothingIsInferredPastASourceThatCannotBeSearched) {
  box.write("inc/s.h", kSized);
  build("firmware/a.c", "#include <s.h>\n", "gcc -Iinc -DN=1 @absent.rsp");
  build("tools/b.c", "", "gcc -DN=2");
  EXPECT_THAT(box.run("inc/s.h -p ."), Says(2, "absent.rsp"));
  build("tools/c.c", "#include <s.h>\n", "gcc -Iinc -DN=2");
  EXPECT_THAT(box.run("inc/s.h -p ."), Says(0, "[entries-not-searched]"));
}

TEST_F(Context, ASourceThatFailsFirstIsAWarning) {
  box.write("s.h", kSized);
  build("a.c", "#include \"generated.h\"\n#include \"s.h\"\n", "gcc -DN=1");
  EXPECT_THAT(box.run("s.h -p ."), Says(0, "a.c:1: warning: s.h had to be read alone"));
}

TEST_F(Context, ALockHoldsNothingPrivateToTheSource) {
  box.write("api.h", "struct handle;\nint use(struct handle *h);\n");
  const std::string rest = "\n#define SECRET 1\nint hidden(void);\n#include <api.h>\n";
  build("a.c", "struct handle { int x; };" + rest, "gcc -isystem .");
  ASSERT_THAT(box.run("lock api.h -p ."), Says(0, "locked 1 declaration"));
  box.write("a.c", "struct handle { double x; };" + rest);
  EXPECT_EQ(box.run("check").exit, 0);
}

TEST_F(Context, SinceReadsTheOldHeaderThroughTheOldSource) {
  REQUIRE_INSTALLED("git");
  box.write("s.h", kSized);
  build("a.c", "#define N 1\n#include \"s.h\"\n");
  ASSERT_EQ(box.shell("git init -q && git add . && git -c user.name=a -c user.email=a@a commit -qm a").exit,
            0);
  EXPECT_EQ(box.run("diff s.h -p . --since=HEAD").exit, 0);
  box.write("a.c", "#define N 2\n#include \"s.h\"\n");
  EXPECT_EQ(box.run("diff s.h -p . --since=HEAD").exit, 1);
}

TEST_F(Context, NoInputMeansEverySource) {
  box.write("s.h", kSized);
  build("b.c", "#include \"s.h\"\nstruct own { short x; };", "gcc -DN=1");
  build("a.c", "#include \"s.h\"\nstruct own { int x; };", "gcc -DN=1");
  build("start.S", "nop");
  build("vendor/c.c", "nonsense;");
  EXPECT_EQ(sizes("-p . --exclude=vendor"), "s:1 own:4 own:2");
  EXPECT_EQ(sizes("-p . --skip-unreadable"), "s:1 own:4 own:2");
  EXPECT_THAT(box.run("-p ."), Says(2, "vendor/c.c:1"));
}

TEST_F(Context, AnInstalledFolderIsLockedThroughItsUmbrella) {
  box.write("root/usr/include/lib/all.h", "#define N 3\n#include <lib/s.h>\n");
  box.write("root/usr/include/lib/s.h", text("{}int use(struct s *p);\n", kSized));
  ASSERT_THAT(box.run("lock root/usr/include/lib --sysroot=root"),
              Says(0, "s.h through root/usr/include/lib/all.h"));
  box.write("root/usr/include/lib/s.h", kSized);
  EXPECT_THAT(box.run("check"), Says(1, "use"));
}

TEST_F(Context, AHeaderThatNoneIncludesIsReadAfterTheUmbrella) {
  box.write("inc/all.h", "#include \"a.h\"\n#include \"b.h\"\n");
  box.write("inc/a.h", "#define N 5\n");
  box.write("inc/b.h", "");
  box.write("inc/s.h", kSized);
  EXPECT_EQ(sizes("inc"), "s:5");
  EXPECT_THAT(box.run("inc"), Says(0, "inc/s.h after inc/all.h"));
}

TEST_F(Context, ANeighbourInAngleBracketsNeedsItsFolder) {
  box.write("inc/a.h", "#include <config.h>\nstruct a { word x; };");
  box.write("inc/config.h", "typedef int word;");
  EXPECT_THAT(box.run("lock inc"), Says(2, "next: pass -I inc\n"));
  EXPECT_THAT(box.run("inc/a.h"), Says(2, "pass -I inc\n"));
  box.write("inc/top.h", "#include \"sys/b.h\"\n");
  box.write("inc/sys/b.h", "#include <config.h>\n");
  EXPECT_THAT(box.run("inc/top.h --target=win32"), Says(2, "pass -I inc\n"));
}

TEST_F(Context, AFeatureTestThatTheCompilerLacksNamesTheCompiler) {
  box.write("a.h", "#if __has_attribute(packed)\n#endif\nstruct s { int a; };");
  EXPECT_THAT(box.run("a.h --target=win32"), Says(2, "MSVC lacks __has_attribute"));
  EXPECT_EQ(box.run("a.h --target=win32 --abi=clang").exit, 0);
}

TEST_F(Context, TheErrorForAFolderIsShortAndLeadsWithTheCommonestCause) {
  box.write("inc/a.h", "struct a { nonsense x; };");
  box.write("inc/lib/base.h", "struct base { int x; };");
  for (int i = 0; i < 40; ++i) box.write(text("inc/lib/{}.h", i), "#include <lib/base.h>\n");
  const Outcome outcome = box.run("lock inc");
  EXPECT_THAT(outcome, Says(2, "(this stops 40 inputs)"));
  EXPECT_LT(outcome.err.find("pass -I inc\n"), outcome.err.find("nonsense"));
  EXPECT_THAT(outcome.err, HasSubstr("--skip-unreadable"));
  EXPECT_LT(split(outcome.err, '\n').size(), 15U);
}

TEST_F(Context, ALockListsWhatItSkippedAndMayNotLoseMore) {
  box.write("inc/a.h", "struct a { int x; };");
  box.write("inc/b.h", "struct b { int x; };");
  box.write("inc/windows_only.h", "#error\n");
  ASSERT_THAT(box.run("lock inc --skip-unreadable"), Says(0, "skipped 1 of 3 inputs"));
  EXPECT_EQ(JsonDocument(box.read("structlayout.lock"))["unreadable"].items().front().string(),
            "inc/windows_only.h");
  EXPECT_EQ(box.run("check").exit, 0);
  box.write("inc/b.h", "#error\n");
  EXPECT_THAT(box.run("check"), Says(2, "inc/b.h:1"));
  EXPECT_EQ(box.run("check --update --skip-unreadable").exit, 0);
  EXPECT_EQ(box.run("check").exit, 0);
}

TEST_F(Context, ADemandedMacroIsGivenOnlyWhereItsValueCannotMatter) {
  const auto demanding = [](const char* macro) {
    return text("#ifndef {0}\n#error define {0}\n#endif\n", macro);
  };
  box.write("inc/a.h", "struct a { char x; };");
  box.write("inc/core.h", demanding("CORE") + "struct core { int x; };");
  box.write("inc/s.h", demanding("N") + kSized);
  box.write("inc/windows.h", demanding("_WIN32") + "struct windows { int x; };");
  EXPECT_EQ(sizes("inc --skip-unreadable"), "a:1 core:4");
  EXPECT_THAT(box.run("inc --skip-unreadable"), Says(0, "inc/core.h with -DCORE"));
  EXPECT_THAT(box.run("inc/a.h inc/core.h"), Says(2, "define CORE"));
}

TEST_F(Context, SkippingEverythingIsAnError) {
  box.write("inc/a.h", "#error\n");
  box.write("inc/b.h", "#error\n");
  const Outcome outcome = box.run("inc --skip-unreadable");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, Not(HasSubstr("skipped")));
}

TEST(Umbrellas, ServeAHeaderThatNoSourceOfTheBuildIncludes) {
  const Sandbox box;
  box.write("inc/a.h", "typedef short id;");
  box.write("inc/b.h", "struct b { int x; };");
  box.write("inc/all.h", "#include \"a.h\"\n#include \"b.h\"\n");
  box.write("inc/extra.h", "struct extra { id a; };");
  box.write("a.c", "#include <all.h>\n");
  box.write("compile_commands.json", R"([{"directory": ".", "file": "a.c", "command": "gcc -Iinc -c a.c"}])");
  EXPECT_THAT(box.run("inc -p . -r extra"), Says(0, "inc/extra.h after inc/all.h"));
}

}  // namespace
}  // namespace structlayout
