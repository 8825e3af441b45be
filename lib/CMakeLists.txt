structlayout_library(model USES Threads::Threads)
structlayout_library(layout USES model)
structlayout_library(frontend USES model)
structlayout_library(compare USES layout)
structlayout_library(reorder USES layout)
structlayout_library(heap USES layout)
structlayout_library(analysis USES frontend compare reorder)
structlayout_library(report USES compare reorder heap)

structlayout_embed(report html/page.html kPageMarkup)
structlayout_embed(report html/page.css kPageStyle)
structlayout_embed(report html/page.js kPageScript)
structlayout_embed(report svg/picture.css kPictureStyle)

# Only the front end sees Clang, which is built without run-time type information.
target_link_libraries(frontend PRIVATE clang_libraries)
target_compile_options(frontend PRIVATE -fno-rtti -Wno-nonnull)  # GCC sees null pointers in Clang's own headers.
target_precompile_headers(frontend PRIVATE frontend/clang.h)
foreach(plain flags system_headers pack_stack encoding targets file_cache compile_database)
  set_source_files_properties(frontend/${plain}.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endforeach()

# The headers that are read at run time lie in share/, beside bin/, as they do once installed.
set(share ${PROJECT_BINARY_DIR}/share/structlayout)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${CLANG_RESOURCE_HEADERS} ${share}/clang SYMBOLIC)
foreach(folder first integers libc cxx packing)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/frontend/headers/${folder} ${share}/${folder} SYMBOLIC)
endforeach()
