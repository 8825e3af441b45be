// Keil's and IAR's projects, and other builds that were made on Windows.
#include "unit/project/projects.h"

namespace structlayout {
namespace {

using testing::HasSubstr;

std::string keil_project(std::string_view target, std::string_view groups, std::string_view packs = "") {
  return text(R"xml(<Project><Targets><Target><TargetName>Node</TargetName>{}
    <TargetOption><TargetCommonOption><Device>XY32F4</Device><PackID>XY.1</PackID><Cpu>CPUTYPE("Cortex-M4") FPU2</Cpu></TargetCommonOption>
    <TargetArmAds><ArmAdsMisc><RvdsVP>2</RvdsVP></ArmAdsMisc><Cads><EnumInt>1</EnumInt><vShortEn>1</vShortEn><v6Lang>4</v6Lang>
    <VariousControls><Define>A, B=2 NAME=\"x\"</Define><IncludePath>.\INC</IncludePath></VariousControls></Cads></TargetArmAds>
    </TargetOption><Groups>{}</Groups></Target></Targets>{}</Project>)xml",
              target, groups, packs);
}

constexpr std::string_view kOneKeilSource =
    "<Group><Files><File><FileType>1</FileType><FilePath>a.c</FilePath></File></Files></Group>";

TEST(KeilProject, InnerLevelsOverrideSwitchesAndAddToLists) {
  const Sandbox box;
  box.write("Inc/x.h", "");
  const std::string_view groups =
      R"(<Group><GroupOption><GroupArmAds><Cads><vShortEn>0</vShortEn><EnumInt>2</EnumInt>
    <VariousControls><Define>GROUP</Define></VariousControls></Cads></GroupArmAds></GroupOption><Files>
    <File><FileType>1</FileType><FilePath>a.c</FilePath></File>
    <File><FileType>8</FileType><FilePath>b.c</FilePath><FileOption><FileArmAds><Cads><vShortEn>1</vShortEn><EnumInt>0</EnumInt>
    </Cads></FileArmAds></FileOption></File>
    <File><FileType>1</FileType><FilePath>c.c</FilePath><FileOption><CommonProperty><IncludeInBuild>0</IncludeInBuild>
    </CommonProperty></FileOption></File><File><FileType>2</FileType><FilePath>d.s</FilePath></File></Files></Group>)";
  box.write("a.uvprojx", keil_project("<uAC6>1</uAC6>", groups));
  EXPECT_EQ(
      read_project(box, "a.uvprojx", "node", "-D[A-Z]* -I* -f*enums -std=* -mcpu=* -mfpu=*"),
      "a.c: -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -std=gnu99 -IInc -DA -DB=2 -DNAME=\"x\" -DGROUP\n"
      "b.c as C++: -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -fshort-enums -IInc -DA -DB=2 -DNAME=\"x\" -DGROUP\n");
  box.write("a.uvprojx", keil_project("<pCCUsed>5060750::V5.06</pCCUsed>", groups));
  EXPECT_EQ(read_project(box, "a.uvprojx", "node", "-f*enums -D__ARMCC*"),
            "a.c: -D__ARMCC_VERSION=5060750 -fno-short-enums\nb.c as C++: -D__ARMCC_VERSION=5060750\n");
}

TEST(KeilProject, DoubtsWhichLevelsHeaderIsFound) {
  const Sandbox box;
  box.write("a.uvprojx", keil_project("", R"(<Group><GroupOption><GroupArmAds><Cads><VariousControls>
    <IncludePath>own</IncludePath></VariousControls></Cads></GroupArmAds></GroupOption>
    <Files><File><FileType>1</FileType><FilePath>a.c</FilePath></File></Files></Group>)"));
  box.write("Inc/x.h", "");
  box.write("own/y.h", "");
  EXPECT_EQ(read_project(box, "a.uvprojx", "Node", "-I*"), "a.c: -Iown -IInc\n");
  box.write("own/X.h", "");
  EXPECT_THAT(read_project(box, "a.uvprojx", "Node", ""), HasSubstr("each have a x.h"));
}

TEST(KeilProject, SaysWhatThePacksHide) {
  const Sandbox box;
  box.write("a.c", "struct s {\n#ifdef XY32F4xx\nint big;\n#endif\nchar a; };");
  box.write("a.uvprojx",
            keil_project("", kOneKeilSource, R"(<RTE><components><component Cclass="CMSIS" Cgroup="RTOS2">
    <targetInfos><targetInfo name="Node"/></targetInfos></component></components></RTE>)"));
  EXPECT_THAT(box.run("-p a.uvprojx"), Says(2, "the pack of the device XY32F4 may define such a macro"));
  EXPECT_THAT(box.run("-p a.uvprojx -DXY32F4xx"), Says(0, "software packs are not read: CMSIS:RTOS2"));
  box.write("a.uvprojx", keil_project("<ToolsetName>MCS-51</ToolsetName>", kOneKeilSource));
  EXPECT_THAT(box.run("-p a.uvprojx"), Says(2, "not built by armcc or armclang"));
}

std::string iar_option(const char* name, std::string_view state) {
  return text("<option><name>{}</name><state>{}</state></option>", name, state);
}

std::string iar_configuration(std::string_view options) {
  return text(
      "<configuration><name>Debug</name><toolchain><name>ARM</name></toolchain>"
      "<settings><name>ICCARM</name><data>{}</data></settings>"
      "<settings><name>AARM</name><data>{}</data></settings></configuration>",
      options, iar_option("PreInclude", "asm.h"));
}

TEST(IarProject, GroupsOverrideOptionsAndExcludeFiles) {
  const Sandbox box;
  box.write("w.eww", R"(<workspace><project><path>$WS_DIR$\p\a.ewp</path></project></workspace>)");
  box.write("w.custom_argvars", R"(<iarUserArgVars><group active="true"><variable><name>SDK</name>
    <value>$WS_DIR$\sdk</value></variable></group></iarUserArgVars>)");
  box.write(
      "p/a.ewp",
      text(
          R"(<project>{}<file><name>$PROJ_DIR$\a.cpp</name></file><group>{}<file><name>$PROJ_DIR$\..\b.c</name></file>
                 <file><name>c.c</name><excluded><configuration>Debug</configuration></excluded></file></group></project>)",
          iar_configuration(iar_option("CCDefines", "A") + iar_option("IccLang", "2") +
                            iar_option("OGChipSelectEditMenu", "STM32G071RB\tST") + iar_option("FPU2", "6") +
                            iar_option("CCIncludePath2", R"($SDK$\inc</state><state>$TOOLKIT_DIR$\inc)")),
          iar_configuration(iar_option("CCDefines", "B") + iar_option("IExtraOptionsCheck", "1") +
                            iar_option("IExtraOptions", "--enum_is_int"))));
  EXPECT_EQ(read_project(box, "p/a.ewp", "Debug", "-D* -I* -include* -f*enums -mcpu=* -mfpu=*"),
            "p/a.cpp as C++: -mcpu=cortex-m0plus -DA -Isdk/inc\nb.c: -mcpu=cortex-m0plus -DB -Isdk/inc "
            "-fno-short-enums\n");
}

TEST(IarProject, DoubtsAnUnknownDeviceAndAnUnknownVariable) {
  const Sandbox box;
  const auto write = [&](const std::string& options) {
    box.write("a.ewp",
              text("<project>{}<file><name>a.c</name></file></project>", iar_configuration(options)));
  };
  write(iar_option("OGChipSelectEditMenu", "XY1\tXY"));
  box.write("a.c", "struct s { char a; };");
  EXPECT_EQ(box.run("-p a.ewp").exit, 0);
  box.write("a.c", "struct s {\n#ifdef __ARM6M__\nint b;\n#endif\nchar a; };");
  EXPECT_THAT(box.run("-p a.ewp"), Says(2, "the core of XY1 is not known"));
  EXPECT_THAT(box.run("-p a.ewp -- -mcpu=cortex-m0"), Says(0, "int b"));
  write(iar_option("CCIncludePath2", "$KIT$/inc"));
  EXPECT_THAT(read_project(box, "a.ewp", "Debug", ""),
              HasSubstr("project-setting: $KIT$/inc has a variable"));
}

TEST(BuildMadeOnWindows, HasWindowsRulesForNamesWhateverItsTarget) {
  const Sandbox box;
  box.write("Inc/Board/Sensor.h", "struct sample { char a; };");
  box.write("Src/Main.c", R"(#include "board\sensor.h")");
  box.write("build/compile_commands.json", R"([{"directory": "C:/fw/build", "file": "C:/fw/src/main.c",
    "command": "arm-none-eabi-gcc -I..\\inc -c C:\\fw\\src\\main.c"}])");
  EXPECT_THAT(box.run("-p build"), Says(0, "Inc/Board/Sensor.h:1"));
  box.write(
      "build/compile_commands.json",
      R"([{"directory": "..", "file": "Src/Main.c", "command": "arm-none-eabi-gcc -IInc -c Src/Main.c"}])");
  EXPECT_EQ(box.run("-p build").exit, 2);
}

}  // namespace
}  // namespace structlayout
