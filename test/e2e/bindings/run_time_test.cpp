// The tests that `asserts --language` prints, run by Python and by Mono.
#include "e2e/bindings/samples.h"
#include "harness/sandbox.h"
#include "support/strings.h"

namespace structlayout {
namespace {

using testing::HasSubstr;

class RunTimeBinding : public testing::Test {
 protected:
  Outcome run_python(const std::string& arguments, const std::string& binding) const {
    box_.write("binding.py", "from ctypes import *\n" + binding);
    return box_.run("asserts a.h --language=python -o test.py " + arguments +
                    " && python3 -B test.py binding");
  }

  // The exit code is the number of differences.
  Outcome run_csharp(const std::string& arguments, const std::string& binding) const {
    box_.write("Binding.cs",
               "#pragma warning disable 169, 649\nusing System;\nusing System.Runtime.InteropServices;\n" +
                   binding +
                   "\nclass Program { static int Main() { return "
                   "StructLayoutTests.Run(typeof(Program).Assembly); } }");
    return box_.run("asserts a.h --language=csharp -o Tests.cs " + arguments +
                    " && mcs -unsafe -warnaserror -out:t.exe Tests.cs Binding.cs && mono t.exe");
  }

  static void expect_verdicts(const char* BindingSample::* language, const Outcome& outcome) {
    ASSERT_THAT(outcome.out, HasSubstr("Compared: ")) << outcome;
    const std::string compared = outcome.out.substr(outcome.out.find("Compared: "));
    for (const BindingSample& sample : kBindingSamples) {
      if (sample.*language == nullptr) continue;
      EXPECT_THAT(compared, HasSubstr(sample.name));
      std::string said;
      for (const std::string_view line : split(outcome.out, '\n')) {
        if (line.starts_with(text("{}: ", sample.name))) said += line;
      }
      if (sample.fault == nullptr) {
        EXPECT_EQ(said, "");
      } else {
        EXPECT_THAT(said, HasSubstr(sample.fault)) << sample.name;
      }
    }
  }

  Sandbox box_;
};

TEST_F(RunTimeBinding, PythonSamples) {
  REQUIRE_INSTALLED("python3");
  box_.write("a.h", samples_header());
  const Outcome outcome =
      run_python("",
                 "class Couple(Structure): _fields_ = [('first', c_int16), ('second', c_int32)]\n"
                 "class Wide(Structure): _fields_ = [('first', c_int32), ('second', c_int32)]\n" +
                     samples_in(&BindingSample::python, "class {}(Structure): _fields_ = [{}]\n"));
  EXPECT_EQ(outcome.exit, 1);
  expect_verdicts(&BindingSample::python, outcome);
}

TEST_F(RunTimeBinding, CSharpSamples) {
  REQUIRE_INSTALLED("mcs");
  box_.write("a.h", samples_header());
  const Outcome outcome =
      run_csharp("", "struct Couple { short first; int second; }\nstruct Wide { int first, second; }\n" +
                         samples_in(&BindingSample::csharp, "unsafe struct {} {{ {} }}\n"));
  EXPECT_THAT(outcome.out, HasSubstr(text("Failed: {} differences", outcome.exit)));
  expect_verdicts(&BindingSample::csharp, outcome);
}

constexpr const char* kPairedHeader =
    "typedef struct { long a; } conn_t;\nstruct odd { int a; };\nstruct event { int kind; union { int i; "
    "double d; }; };\n";

TEST_F(RunTimeBinding, PythonPicksItsPlatformAndItsClasses) {
  REQUIRE_INSTALLED("python3");
  box_.write("a.h", kPairedHeader);
  const std::string binding = R"(
class Conn(Structure): _fields_ = [('a', c_long)]
class Other(Structure): _fields_ = [('a', c_short)]
class Base(Structure): _fields_ = [('kind', c_int)]
class struct_event(Base):
    class Value(Union): _fields_ = [('i', c_int), ('d', c_double)]
    _anonymous_ = ('u',)
    _fields_ = [('u', Value)]
)";
  EXPECT_THAT(run_python("--target=win64,linux-x86,linux-x64,linux-arm64", binding),
              Says(0, "Compared: conn_t = Conn, event = struct_event\n"));
  EXPECT_THAT(run_python("--target=win64,cortex-m", binding), Says(1, "this platform is linux"));
  EXPECT_THAT(run_python("--pair=odd=Other", binding),
              Says(1, "odd = Other: `a` takes 4 bytes in C, and 2 bytes in Python"));
  EXPECT_THAT(run_python("--pair=odd=Absent", binding), Says(1, "there is no class Absent"));
  EXPECT_THAT(run_python("", ""), Says(1, "no record was compared"));
  EXPECT_THAT(run_python("", binding + "class odd(Structure): pass"), Says(1, "odd has no _fields_"));
  EXPECT_THAT(run_python("--pair=odd=", binding + "class odd(Structure): pass"), Says(0, "Passed"));
  EXPECT_THAT(run_python("", binding + "class odd(Structure): _fields_ = []"), Says(0, "Passed"));
  EXPECT_THAT(run_python("", "CDLL('no-such-library')"), Says(2, "Cannot import binding: OSError"));
}

TEST_F(RunTimeBinding, CSharpPicksItsPlatformAndItsTypes) {
  REQUIRE_INSTALLED("mcs");
  box_.write("a.h", kPairedHeader);
  const std::string binding = R"(namespace Native {
[StructLayout(LayoutKind.Sequential)] class Conn { public IntPtr A { get; set; } }
[StructLayout(LayoutKind.Explicit)] struct Event { [FieldOffset(0)] int kind; [FieldOffset(8)] int i; [FieldOffset(8)] double d; }
[StructLayout(LayoutKind.Auto)] struct Other { int a; }
})";
  EXPECT_THAT(run_csharp("--target=win64,linux-x64,linux-arm64", binding),
              Says(0, "Compared: conn_t = Native.Conn, event = Native.Event\n"));
  EXPECT_THAT(run_csharp("--target=win64", binding), Says(1, "this platform is linux"));
  EXPECT_THAT(run_csharp("--pair=odd=Other", binding), Says(1, "cannot be marshalled"));
  EXPECT_THAT(run_csharp("", ""), Says(1, "no record was compared"));
}

TEST_F(RunTimeBinding, ANameStaysText) {
  REQUIRE_INSTALLED("python3");
  box_.write("a.h", "struct s { int a; };");
  const Outcome outcome = run_python(R"('--pair=s=""";print(6*7);"""\')", "");
  EXPECT_THAT(outcome, Says(1, "there is no class"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("42")));
}

}  // namespace
}  // namespace structlayout
