#include "support/paths.h"

#include <fnmatch.h>

#include "harness/sandbox.h"
#include "model/file_kind.h"
#include "support/names.h"

namespace structlayout {
namespace {

TEST(Paths, AFolderHoldsItselfAndWhatIsBeneathIt) {
  EXPECT_TRUE(is_within("/a/b/c.h", "/a/b"));
  EXPECT_TRUE(is_within("/a/b", "/a/b"));
  EXPECT_TRUE(is_within("/a/b/c.h", "/a/b/"));
  EXPECT_TRUE(is_within("/a", "/"));
  EXPECT_FALSE(is_within("/a/bc/d.h", "/a/b"));
  EXPECT_FALSE(is_within("/a", "/a/b"));
  EXPECT_FALSE(is_within("/a", ""));
}

TEST(Paths, AreTidiedByTheirText) {
  EXPECT_EQ(tidied("./a/../b//c/"), "b/c");
  EXPECT_EQ(tidied("a/.."), ".");
  EXPECT_EQ(tidied(""), ".");
  EXPECT_EQ(tidied("/"), "/");
  EXPECT_EQ(common_start("/a/bc/d", "/a/b/d"), "/a");
}

TEST(Paths, AreRelativeOnlyBeneathTheFolder) {
  EXPECT_EQ(relative_if_within("/a/b/c.h", "/a"), "b/c.h");
  EXPECT_EQ(relative_if_within("/a/c.h", "/"), "a/c.h");
  EXPECT_EQ(relative_if_within("/ab/c.h", "/a"), "/ab/c.h");
}

TEST(Paths, TheRealPathFollowsLinksAndKeepsWhatIsMissing) {
  const Sandbox box;
  ASSERT_EQ(box.shell("mkdir real && ln -s real link && ln -s loop loop").exit, 0);
  EXPECT_EQ(real_path(box.path("link/new.h")), real_path(box.path("real")) + "/new.h");
  EXPECT_EQ(file_name_of(real_path(box.path("loop"))), "loop");
}

TEST(FileKinds, FollowGccAndTakeAnyHostsPath) {
  EXPECT_EQ(kind_of_file("a.c").language, Language::c);
  EXPECT_EQ(kind_of_file("a.C").language, Language::cxx);
  EXPECT_EQ(kind_of_file("C:\\src.c\\A.CPP").language, Language::cxx);
  EXPECT_TRUE(kind_of_file("a.cppm").is_source());
  EXPECT_EQ(kind_of_file("A.H").language, std::nullopt);
  EXPECT_FALSE(kind_of_file("lib.h/notes").is_known);
}

TEST(Globs, MatchAsAShellDoes) {
  EXPECT_TRUE(glob_matches("a*", "a/b"));
  EXPECT_TRUE(glob_matches("a[!0-9]?", "abc"));
  EXPECT_TRUE(glob_matches("a\\*", "a*"));
  EXPECT_TRUE(glob_matches("a[", "a["));
  EXPECT_TRUE(glob_matches("{a,b}*", "{a,b}c"));
  EXPECT_FALSE(glob_matches("a", "ab"));
  EXPECT_FALSE(glob_matches("ab*", "a"));
}

// The C library is the oracle. The patterns hold nothing on which it differs from a shell.
TEST(Globs, AgreeWithTheCLibraryOnEveryShortPattern) {
  const auto all_words = [](std::initializer_list<const char*> pieces) {
    std::vector<std::string> words{""};
    for (std::size_t from = 0, length = 0; length < 4; ++length) {
      for (const std::size_t end = words.size(); from < end; ++from) {
        for (const char* piece : pieces) words.push_back(words[from] + piece);
      }
    }
    return words;
  };
  const std::vector<std::string> names = all_words({"a", "b", "]"});
  for (const std::string& pattern : all_words({"a", "b", "*", "?", "[ab]", "\\a", "]"})) {
    for (const std::string& name : names)
      ASSERT_EQ(glob_matches(pattern, name), fnmatch(pattern.c_str(), name.c_str(), 0) == 0)
          << pattern << " on " << name;
  }
}

}  // namespace
}  // namespace structlayout
