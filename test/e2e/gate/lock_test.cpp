#include "harness/sandbox.h"
#include "support/format.h"

namespace structlayout {
namespace {

using testing::HasSubstr;

class Locked : public testing::Test {
 protected:
  void SetUp() override {
    box.write("p/config/c.h", "typedef long id;");
    box.write("p/inc/a.h", kHeader);
    box.write("p/inc/b.h", "enum e { A, B };\n#define N 3\n");
    ASSERT_EQ(
        run("lock inc -I $PWD/config -DWIDE=int --target=linux-x64,win32,cortex-m --extensible=grows").exit,
        0);
    lock = box.read(kLock);
  }
  Outcome run(const std::string& arguments) const { return box.shell("cd p && structlayout " + arguments); }
  Outcome check_with(const std::string& from, const std::string& to) const {
    std::string edited = lock;
    box.write(kLock, edited.replace(edited.find(from), from.size(), to));
    return run("check");
  }

  static constexpr const char* kLock = "p/structlayout.lock";
  static constexpr const char* kHeader =
      "#include <c.h>\nstruct s { char a; id b; WIDE c, d, e, f, g, h; union { int x; char y : 3; }; "
      "};\nstruct grows { int size; };\n";
  Sandbox box;
  std::string lock;
};

TEST_F(Locked, ChecksFromAnywhereAfterAMove) {
  EXPECT_THAT(box.shell("mv p q && structlayout check q/structlayout.lock"), Says(0, "No change"));
  EXPECT_THAT(box.shell("cd q/inc && structlayout check ../structlayout.lock --update"),
              Says(0, "No change"));
  EXPECT_EQ(box.read("q/structlayout.lock"), lock);
}

TEST(Lock, CountsDeclarationsAsCheckDoes) {
  const Sandbox box;
  box.write("a.h", "struct s { int a; };\n#ifdef _WIN32\nstruct w { int a; };\n#endif\n");
  EXPECT_THAT(box.run("lock a.h --target=linux-x64,win64").err, HasSubstr("locked 2 declarations"));
  EXPECT_THAT(box.run("check"), Says(0, "No change in 2 declarations"));
}

TEST_F(Locked, ACommentChangesNothing) {
  box.write("p/inc/a.h", text("/* words */\n\n{}", kHeader));
  EXPECT_EQ(run("check --update").exit, 0);
  EXPECT_EQ(box.read(kLock), lock);
}

TEST_F(Locked, AnInsertedMemberFailsUntilAcceptedAndIsASmallDiff) {
  box.write("before", lock);
  box.shell("sed -i 's/WIDE c,/WIDE z, c,/' p/inc/a.h");
  EXPECT_THAT(run("check"), Says(1, "inc/a.h:2: breaking: struct s: `z` inserted"));
  EXPECT_EQ(run("diff structlayout.lock inc").exit, 1);
  EXPECT_EQ(run("check --update").exit, 0);
  EXPECT_EQ(run("check").exit, 0);
  EXPECT_EQ(box.shell("diff before p/structlayout.lock | grep -c '^[<>]'").out, "3\n");
  EXPECT_THAT(run("diff ../before structlayout.lock"), Says(1, "`z` inserted"));
}

TEST_F(Locked, KeepsItsPolicyAndSeesNewHeaders) {
  box.shell("sed -i 's/int size;/int size, more;/' p/inc/a.h");
  box.write("p/inc/new.h", "struct fresh { int x; };");
  EXPECT_THAT(run("check"), Says(0, "Added: 1 struct (fresh)"));
  EXPECT_THAT(run("check"), Says(0, "warning: the lock lacks fresh"));
  box.shell("sed -i 's/int size,/char first; int size,/' p/inc/a.h");
  EXPECT_THAT(run("check"), Says(1, "next: settle the breaking changes first"));
}

TEST_F(Locked, NeverPassesBySeeingNothing) {
  box.write("p/inc/b.h", "enum {");
  EXPECT_EQ(run("check --update").exit, 2);
  EXPECT_EQ(box.read(kLock), lock);
  box.shell("rm p/inc/b.h");
  EXPECT_THAT(run("check"), Says(1, "header inc/b.h: removed"));
  box.write("p/inc/a.h", "");
  EXPECT_THAT(run("check"), Says(2, "no declarations"));
  EXPECT_THAT(run("lock inc -o other.lock"), Says(2, "no declarations"));
  box.shell("rm -r p/inc");
  EXPECT_EQ(run("check").exit, 2);
}

TEST_F(Locked, ADamagedLockIsRefused) {
  EXPECT_THAT(check_with("lock/3", "lock/4"), Says(2, "newer"));
  EXPECT_THAT(check_with("  \"headers\"", "<<<<<<< HEAD\n  \"headers\""), Says(2, "merge conflict"));
  EXPECT_THAT(check_with("\"bits\":8", "\"bits\":80000"), Says(2, "damaged"));
  EXPECT_THAT(check_with("\"align\":4", "\"align\":\"x\""), Says(2, "damaged"));
  box.write(kLock, lock.substr(0, lock.size() / 2));
  EXPECT_THAT(run("check"), Says(2, "truncated"));
}

TEST_F(Locked, OpensAsAnEditorOnWindowsSavesIt) {
  box.write(kLock, "\xEF\xBB\xBF" + lock);
  EXPECT_THAT(box.shell("cd p && sed -i 's/$/\\r/' structlayout.lock && structlayout check"),
              Says(0, "No change"));
}

TEST_F(Locked, NoFlagInItWritesAFileOrLoadsAPlugin) {
  EXPECT_THAT(
      check_with(
          "\"-DWIDE=int\"",
          R"("-DWIDE=int", "-MD", "-MF", "made", "-o", "made", "-fplugin=./none.so", "-Xclang", "-load", "-Xclang", "./none.so")"),
      Says(0, "No change"));
  EXPECT_EQ(box.shell("ls p").out, "config\ninc\nstructlayout.lock\n");
}

TEST_F(Locked, LockingDoesNotOverwriteAnotherKindOfFile) {
  EXPECT_THAT(run("lock inc/b.h -o inc/a.h"), Says(2, "not a lock"));
  EXPECT_EQ(box.read("p/inc/a.h"), kHeader);
}

// Each released format has its folder in test/data/locks, which is never rewritten.
TEST(ReleasedLocks, StillOpenWhole) {
  const Sandbox box;
  for (const char* version : {"1", "2", "3"}) {
    ASSERT_EQ(
        box.shell(text("rm -rf p && cp -r '" STRUCTLAYOUT_SOURCE "/test/data/locks/{}' p", version)).exit, 0);
    EXPECT_THAT(box.run("check p/structlayout.lock"), Says(0, "No change"));
    EXPECT_THAT(box.shell("sed -i 's/flag : 1/flag : 2/' p/api.h && structlayout check p/structlayout.lock"),
                Says(1, "from 1 to 2 bits"));
  }
}

TEST(ReleasedLocks, TheFirstFormatIsNotHeldToWhatItDidNotRecord) {
  const Sandbox box;
  ASSERT_EQ(box.shell("cp '" STRUCTLAYOUT_SOURCE "/test/data/locks/1'/* .").exit, 0);
  box.shell("echo 'static const int limit = 1; static inline int twice(int n) { return 2 * n; }' >> api.h");
  const Outcome old = box.run("check --fail-on=any");
  EXPECT_THAT(old, Says(0, "No change"));
  EXPECT_THAT(old, Says(0, "check --update"));
  EXPECT_THAT(box.run("check --update").err, testing::Not(HasSubstr("earlier format")));
  EXPECT_THAT(box.shell("sed -i 's/limit = 1/limit = 2/' api.h && structlayout check --fail-on=review"),
              Says(1, "from 1 to 2"));
}

TEST(ReleasedLocks, TheSecondFormatIsNotHeldToWhatItDidNotRecord) {
  const Sandbox box;
  ASSERT_EQ(box.shell("cp '" STRUCTLAYOUT_SOURCE "/test/data/locks/2'/* .").exit, 0);
  box.shell("sed -i 's/2 \\* n/3 * n/; s/<< 4/<< 5/' api.h && echo '#define NAME \"a\"' >> api.h");
  EXPECT_THAT(box.run("check --accept=API_LIMIT --reason=safe --fail-on=any"), Says(0, "No change"));
  EXPECT_THAT(box.run("check"), Says(0, "earlier format"));
}

TEST_F(Locked, LockingAgainKeepsThePolicy) {
  ASSERT_EQ(run("lock inc -I config -DWIDE=int --ignore=N --fail-on=binary").exit, 0);
  EXPECT_THAT(run("lock inc -I config -DWIDE=int"), Says(0, "are kept"));
  const JsonDocument kept(box.read(kLock));
  EXPECT_EQ(kept["extensible"][0], "grows");
  EXPECT_EQ(kept["ignore"][0], "N");
  EXPECT_EQ(kept["fail_on"], "binary");
}

TEST_F(Locked, AGlobThatMatchesNothingIsReported) {
  EXPECT_THAT(run("check --extensible=grwos"), Says(0, "did you mean grows?"));
  EXPECT_THAT(run("check --ignore=B").err, testing::IsEmpty());
}

TEST_F(Locked, AnyChangeFailsOnRequest) {
  EXPECT_EQ(run("check --fail-on=any").exit, 0);
  box.write("p/inc/new.h", "int fresh(void);");
  EXPECT_EQ(run("check --fail-on=review").exit, 0);
  EXPECT_EQ(run("check --fail-on=any").exit, 1);
}

TEST(Vulkan, LocksAndChecksOnFourTargets) {
  REQUIRE_INSTALLED("/usr/include/vulkan/vulkan_core.h");
  const Outcome outcome = Sandbox().shell(
      "structlayout lock /usr/include/vulkan/vulkan_core.h --target=linux-x64,win32,win64,cortex-m && "
      "structlayout check");
  EXPECT_THAT(outcome, Says(0, "No change"));
  EXPECT_THAT(outcome.out, HasSubstr("4 targets"));
}

}  // namespace

}  // namespace structlayout
