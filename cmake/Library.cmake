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
