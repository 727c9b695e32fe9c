cmake_minimum_required(VERSION 3.25)
project(count-instrument VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Exact per-line operation counts and bytes touched for C and C++ programs")

include(CTest)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
add_compile_options(-Wall -Wextra -Werror)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12's optimiser raises these wrongly, inside std::string, std::optional and Clang's headers.
  add_compile_options(-Wno-array-bounds -Wno-maybe-uninitialized -Wno-nonnull -Wno-restrict -Wno-stringop-overflow
    -Wno-stringop-overread)
  # It overlooks a constant's use in a generic lambda.
  add_compile_options(-Wno-unused-but-set-variable)
endif()

# The build tree has the installed layout, so that the program finds its runtime one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib CACHE PATH "Where the runtime is built")

find_package(nlohmann_json 3.11 REQUIRED)

add_subdirectory(runtime)
include(cmake/PrecompiledHeaders.cmake)
target_precompile_headers(opcount PRIVATE ${OPCOUNT_STANDARD_HEADERS})
# For another processor only the runtime is built; the program runs on this one.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_subdirectory(tool)
opcount_share_headers(tool opcount_support <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
  <llvm/Support/Error.h> <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h>)

include(cmake/Packaging.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
