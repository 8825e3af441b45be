# structlayout_library(NAME [USES other...]) builds lib/NAME from all the sources in it.
#
# Headers are included as "NAME/file.h", through a folder that holds nothing but a link to lib/NAME.
# A library therefore sees only the headers of those that it uses, and a wrong dependency fails to compile.
function(structlayout_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${name} STATIC ${sources})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${root}/${name} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${root})
  target_link_libraries(${name} PUBLIC ${arg_USES})
endfunction()

# structlayout_embed(LIBRARY FILE CONSTANT) makes "FILE.h", in which CONSTANT is the text of lib/LIBRARY/FILE.
# It is made while configuring, so that clang-tidy needs no build.
function(structlayout_embed library file constant)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${library}/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} contents)
  file(CONFIGURE OUTPUT embedded/${file}.h @ONLY CONTENT [[
#pragma once
#include <string_view>
inline constexpr std::string_view @constant@ = R"embedded(@contents@)embedded";
]])
  target_include_directories(${library} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
