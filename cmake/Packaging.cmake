# What other builds need to find an installation, and the .deb and the tarball. Nothing names the prefix, so an
# installation may be moved; and the build tree serves as one.
include(CMakePackageConfigHelpers)

list(TRANSFORM OPCOUNT_WRAPPED_SYMBOLS PREPEND --wrap= OUTPUT_VARIABLE OPCOUNT_WRAP_FLAGS)
list(PREPEND OPCOUNT_WRAP_FLAGS --undefined=malloc)
list(JOIN OPCOUNT_WRAP_FLAGS , OPCOUNT_WRAP_FLAGS)
set(package lib/cmake/count-instrument)
configure_file(cmake/count-instrument.pc.in lib/pkgconfig/count-instrument.pc @ONLY)
configure_file(cmake/count-instrument-config.cmake.in ${package}/count-instrument-config.cmake @ONLY)
write_basic_package_version_file(${package}/count-instrument-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig DESTINATION lib)
# A package is for one processor.
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/opcount-aarch64 DESTINATION lib USE_SOURCE_PERMISSIONS OPTIONAL
  COMPONENT cross EXCLUDE_FROM_ALL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)
install(FILES README.md DESTINATION share/doc/count-instrument)
install(DIRECTORY docs samples DESTINATION share/doc/count-instrument)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageByKind.cmake)
set(CPACK_PACKAGE_CONTACT "The count-instrument maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "It rewrites a copy of the source, which your own compiler builds.\nThe program then writes its counts as JSON.")
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The parser reads Clang's own headers, and omp.h for OpenMP, whichever compiler builds the program.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-22-dev, g++ | c++-compiler")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libomp-22-dev)
include(CPack)
