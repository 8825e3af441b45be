# `cpack` makes a .deb and a .tar.gz of what Install.cmake installs.
if(missing_notices)
  message(STATUS "No packages can be made without the notices of ${missing_notices}: set STRUCTLAYOUT_NOTICES")
  file(REMOVE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The structlayout developers")
set(CPACK_PACKAGE_VENDOR structlayout)
set(CPACK_PACKAGE_FILE_NAME structlayout-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "Lays out the records of real headers as MSVC, GCC or Clang would, and explains
each padding byte. It also gates ABI changes, checks portability, reorders
members and prices records on the heap.")
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libc6-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, mingw-w64-common")
include(CPack)
