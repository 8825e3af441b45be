// Which compiler, target and flags a compile command stands for.
#include "harness/sandbox.h"
#include "project/compile_database.h"
#include "support/format.h"
#include "support/strings.h"
#include "unit/project/databases.h"

namespace structlayout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The targets, or the error.
std::string targets_for(const std::string& command) {
  const Sandbox box;
  write_database(box, command);
  try {
    Diagnostics notes;
    std::vector<std::string> names;
    for (const auto& setup :
         project::setups_for({}, project::CompileDatabase(box.path("")).command(0), notes))
      names.push_back(setup.target.name);
    return join(names, " ");
  } catch (const Error& error) {
    return error.diagnostic.code;
  }
}

std::vector<std::string> flags_for(const Sandbox& box, const std::string& command) {
  write_database(box, command);
  std::vector<std::string> words;
  for (const Flag& flag : project::CompileDatabase(box.path("")).command(0).flags) {
    if (flag.name == project::kBuiltBy) continue;
    std::string word = (project::is_unknown(flag) ? "?" : "") + flag.spelled();
    if (const std::size_t at = word.find(box.path("")); at != std::string::npos)
      word.erase(at, box.path("").size());
    words.push_back(word);
  }
  return words;
}

TEST(Commands, AreSplitAsTheirOwnSystemDoes) {
  EXPECT_THAT(project::split_command(R"(cc -DA=\"x\ y\" '-DB=\n' "-DC=\"\q\"" "")", project::Quoting::posix),
              ElementsAre("cc", "-DA=\"x y\"", "-DB=\\n", R"(-DC="\q")", ""));
  const std::string windows = R"("C:\Program Files\cl.exe" /Iinc\sub /DA=\"x\" /DB='c')";
  EXPECT_THAT(project::split_command(windows, project::quoting_of(windows, "/src")),
              ElementsAre(R"(C:\Program Files\cl.exe)", R"(/Iinc\sub)", "/DA=\"x\"", "/DB='c'"));
}

TEST(Commands, NameTheirTarget) {
  for (const auto& [command, target] : std::vector<std::pair<const char*, const char*>>{
           {"env -u X A=b ccache distcc /opt/arm-none-eabi-gcc-12.2.1", "arm-none-eabi"},
           {"python3 wrap.py avr-g++", "avr"},
           {"x86_64-w64-mingw32-gcc-12-posix -m32", "i686-w64-windows-gnu"},
           {"armv7a-linux-androideabi21-clang++", "armv7a-linux-androideabi21"},
           {"riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32", "riscv32-unknown-elf"},
           {"riscv-none-elf-gcc -march=rv64imac -mabi=lp64", "riscv64-unknown-elf"},
           {"xtensa-esp32s3-elf-gcc -mlongcalls", "xtensa-esp32s3-elf"},
           {"mipsel-linux-gnu-gcc -EB -mabi=64", "mips64-linux-gnuabi64"},
           {"arm-none-eabi-gcc -mbig-endian", "armeb-none-eabi"},
           {"iccarm --cpu Cortex-M4 --endian=big", "armeb-iar-none-eabi"},
           {"/opt/aarch64-linux-gnu/bin/gcc", "aarch64-linux-gnu"},
           {"em++ -sUSE_SDL=2", "wasm32-unknown-emscripten"},
           {"zig cc -target aarch64-linux-gnu", "aarch64-linux-gnu"},
           {"cc -arch arm64 -arch x86_64", "arm64-apple-macosx x86_64-apple-macosx"},
           {"clang -arch arm64 -miphoneos-version-min=15", "arm64-apple-ios"},
           {R"(C:\VC\bin\Hostx64\arm64\CL.EXE)", "aarch64-pc-windows-msvc"},
           {"clang-cl --target=i686-pc-windows-msvc", "i686-pc-windows-msvc"},
           {"C:/msys64/mingw64/bin/gcc.exe", "x86_64-w64-windows-gnu"}}) {
    EXPECT_EQ(targets_for(command), target) << command;
  }
}

TEST(Commands, NeverFallBackOnTheHost) {
  for (const char* command :
       {"sdcc -mmcs51", "ccache cl2000", "iccavr", "m68k-elf-gcc", "xc8-cc", "xc32-gcc", "nvcc", "tiarmclang",
        "cc51", "gcc -mmcu=atmega8", "cc -mcpu=cortex-m4 -mthumb", "/Applications/Xcode.app/usr/bin/cc",
        "cc -mmacosx-version-min=12", "C:/tools/gcc.exe", "gcc -I/usr/lib/s390x-linux-gnu/glib"}) {
    EXPECT_EQ(targets_for(command), "unknown-compiler") << command;
  }
}

TEST(Commands, OfAnUnknownCompilerAreReadForANamedTarget) {
  const std::string source = "struct s { char a[N]; };";
  EXPECT_THAT(run_with("iccrx -e -DN=3 --enum_is_int", source), Says(2, "iccrx"));
  EXPECT_THAT(run_with("iccrx -e -DN=3 --enum_is_int", source, "a.c -p . --target=cortex-m"),
              testing::AllOf(Says(0, "sizeof(struct s) = 3"), Says(0, "--enum_is_int is not known")));
}

TEST(Commands, ThatCompileOtherLanguagesAreLeftOut) {
  const Sandbox box;
  box.write("compile_commands.json", R"([
      {"directory": ".", "file": "a.S", "command": "gcc -c a.S"},
      {"directory": ".", "file": "b.c", "command": "gcc -x assembler-with-cpp -c b.c"},
      {"directory": ".", "file": "e.mm", "command": "clang -c e.mm"},
      {"directory": ".", "file": "f.cpp", "command": "nvcc -x cu -c f.cpp"},
      {"directory": ".", "file": "g.h", "command": "gcc -c g.h -o g.h.gch"},
      {"directory": ".", "file": "c.inc", "arguments": ["gcc", "-xc", "c.inc"]},
      {"directory": ".", "file": "d.c", "command": "g++ -c d.c"},
      {"directory": ".", "file": "d.c", "command": "cl /Tcd.c"}])");
  const project::CompileDatabase database(box.path(""));
  ASSERT_THAT(database.sources(), ElementsAre(box.path("c.inc"), box.path("d.c"), box.path("d.c")));
  EXPECT_THAT(database.other_sources(), ElementsAre(testing::FieldsAre(box.path("e.mm"), "Objective-C++"),
                                                    testing::FieldsAre(box.path("f.cpp"), "CUDA")));
  EXPECT_EQ(database.command(1).language, Language::cxx);
  EXPECT_EQ(database.command(2).language, Language::c);
}

TEST(Commands, FromAnotherRootAreFoundOnThisOne) {
  const Sandbox box;
  box.write("inc/n.h", "#define N 7\n");
  box.write("src/a.c", "#include <n.h>\nstruct s { char a[N]; };");
  for (
      const char* entry :
      {R"("directory": "/no/such/out", "file": "../src/a.c", "command": "gcc -I/no/such/inc -c ../src/a.c")",
       R"("directory": "C:\\p\\out", "file": "C:\\p\\src\\a.c", "command": "cl /Ic:\\P\\inc /c C:\\p\\src\\a.c")"}) {
    box.write("out/compile_commands.json", text("[{{{}}}]", entry));
    EXPECT_THAT(box.run("src/a.c -p out"),
                testing::AllOf(Says(0, "sizeof(struct s) = 7"), Says(0, "made in another folder")));
  }
}

TEST(Flags, AreReadInAnySpelling) {
  const Sandbox box;
  EXPECT_THAT(flags_for(box,
                        "gcc --define-macro A --include-directory=i -iprefix p/ -iwithprefixbefore q "
                        "-Wp,-MD,a.d,-D,B -Xpreprocessor -UC"),
              ElementsAre("-DA", "-Ii", "-Ip/q", "-DB", "-UC"));
  EXPECT_THAT(flags_for(box, "CPATH=e gcc -I=/inc --sysroot r"),
              ElementsAre("-Ir/inc", "--sysroot=r", "-Ie"));
  EXPECT_THAT(flags_for(box, "gcc --short-enums --no-ms-extensions --machine=32 --pack-struct=2"),
              ElementsAre("-fshort-enums", "-fno-ms-extensions", "-m32", "-fpack-struct=2"));
  EXPECT_THAT(flags_for(box, "clang-cl -Zp /DA#1 -MT -external:I x /std:c17 /W4 /O2 /clang:-mfma /link /DLL"),
              ElementsAre("/EHs-", "-fpack-struct=1", "-DA=1", "/MT", "-isystemx", "-std=c17", "-mfma"));
}

TEST(Flags, ThatRunOrWriteAnythingAreDropped) {
  EXPECT_THAT(
      flags_for(
          Sandbox(),
          "clang -fplugin=p.so -Xclang -load -Xclang p.so -MF d -o o -B b -wrapper w -save-temps -mllvm -x"),
      ElementsAre());
}

TEST(Flags, AreSilentIfHarmlessAndNotedOnceIfUnknown) {
  EXPECT_THAT(
      flags_for(Sandbox(),
                "gcc -fconserve-stack -fno-allow-store-data-races -mindirect-branch=thunk-extern "
                "-mno-fp-ret-in-387 "
                "-fstrict-volatile-bitfields -Wno-psabi --param x=1 -specs=nosys.specs -gz -fmystery"),
      ElementsAre("?-fmystery"));
  const Outcome outcome =
      run_with("gcc -fmystery", "struct s { int x; };", "a.c -p . --target=linux-x64,win64 -- -fmystery");
  EXPECT_THAT(outcome, Says(0, "-fmystery is not known"));
  EXPECT_EQ(outcome.err.find("-fmystery"), outcome.err.rfind("-fmystery"));
}

TEST(Flags, InResponseFilesCount) {
  const Sandbox box;
  box.write("a.rsp", "-DA @b.rsp");
  box.write("b.rsp", "\"-DB=1 2\"\n");
  box.write("loop.rsp", "@loop.rsp");
  EXPECT_THAT(flags_for(box, "gcc @a.rsp -DC"), ElementsAre("-DA", "-DB=1 2", "-DC"));
  EXPECT_THROW(flags_for(box, "gcc @loop.rsp"), Error);
  EXPECT_THAT(run_with("gcc @gone.rsp", ""), Says(2, "gone.rsp"));
  EXPECT_THAT(flags_for(box, "gcc @CMakeFiles/app.dir/a.cpp.o.modmap -DA"), ElementsAre("-DA"));
}

TEST(Flags, ForAPrecompiledHeaderNameItsText) {
  const Sandbox box;
  box.write("all.h", "");
  box.write("cmake_pch.h",
            text("#pragma GCC system_header\n#include \"{}\"\n#include <stdio.h>\n", box.path("all.h")));
  EXPECT_THAT(flags_for(box, "clang -include-pch all.h.pch"), ElementsAre("-includeall.h"));
  EXPECT_THAT(flags_for(box, "gcc -include cmake_pch.h"), ElementsAre("-includeall.h", "-includestdio.h"));
}

TEST(Flags, ForMesonsPrecompiledHeaderNameItsText) {
  const Sandbox box;
  box.write("pch/all.h", "#pragma once\n#define N 6\n");
  box.write("a.c", "#include \"all.h\"\nstruct s { char a[N]; };");
  for (const auto& [ending, flags] :
       {std::pair("gch", "-include all.h"), {"pch", "-include-pch app.p/all.h.pch -Ipch"}}) {
    box.write("compile_commands.json", text(R"([
        {{"directory": ".", "file": "pch/all.h", "command": "cc -o app.p/all.h.{} -c pch/all.h"}},
        {{"directory": ".", "file": "a.c", "command": "cc -Iapp.p {} -c a.c"}}])",
                                            ending, flags));
    EXPECT_THAT(box.run("a.c -p ."), Says(0, "sizeof(struct s) = 6")) << flags;
  }
}

TEST(Flags, OfSpecsFilesAreFollowedOrRefused) {
  REQUIRE_INSTALLED("/usr/include/newlib/nano/newlib.h");
  const std::string source = "#include <reent.h>\n#ifndef _REENT_SMALL\n#error\n#endif\nstruct s { int x; };";
  EXPECT_EQ(run_with("arm-none-eabi-gcc -specs=nano.specs", source).exit, 0);
  EXPECT_EQ(run_with("arm-none-eabi-gcc", source).exit, 2);
  EXPECT_THAT(run_with("arm-none-eabi-gcc --specs=board.specs", ""), Says(2, "board.specs"));
}

TEST(Flags, OfABuildStayWithItsTarget) {
  const std::string build = "arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard -fpack-struct -DT=int";
  const std::string source = "struct s { char a; T b;\n#ifdef __ARM_FP\nchar fp;\n#endif\n};";
  EXPECT_THAT(run_with(build, source, "a.c -p . --target=cortex-m4"), Says(0, "= 6"));
  EXPECT_THAT(run_with(build, source, "a.c -p . --target=cortex-m0"), Says(0, "= 5"));
  EXPECT_THAT(run_with(build, source, "a.c -p . --target=linux-x64"),
              testing::AllOf(Says(0, "= 8"), Says(0, "is not applied")));
  EXPECT_THAT(run_with("avr-gcc -mint8", "struct s { int x; };"), Says(2, "not modelled"));
  EXPECT_THAT(run_with("avr-gcc -mint8", "struct s { int x; };", "a.c -p . --target=win64"), Says(0, "= 4"));
}

TEST(Flags, ForOneTargetAreKeptByALock) {
  const Sandbox box;
  box.write("p/arm/n.h", "#define N 3\n");
  box.write("p/s.h", "#ifdef __arm__\n#include <n.h>\n#else\n#define N 1\n#endif\nstruct s { char a[N]; };");
  ASSERT_EQ(box.run("lock p/s.h -o p/structlayout.lock --target=cortex-m,win64 --flag=cortex-m:-Ip/arm").exit,
            0);
  EXPECT_THAT(box.read("p/structlayout.lock"), HasSubstr("\"cortex-m:-Iarm\""));
  EXPECT_EQ(box.shell("mv p q && structlayout check q/structlayout.lock").exit, 0);
  EXPECT_THAT(box.run("q/s.h --target=win64 --flag=avr:-DX"), Says(0, "not being read"));
  EXPECT_THAT(box.run("q/s.h --flag=-DX"), Says(2, "TARGET:FLAG"));
  EXPECT_THAT(box.run("q/s.h --target=win64,linux-x64 --flag=win64:-DX").err, Not(HasSubstr("--flag")));
}

}  // namespace
}  // namespace structlayout
