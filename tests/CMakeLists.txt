find_package(GTest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(opcount_test_support STATIC support/counts.cpp support/workspace.cpp)
target_include_directories(opcount_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(opcount_test_support PUBLIC opcount_support nlohmann_json::nlohmann_json GTest::gmock)
target_compile_definitions(opcount_test_support PUBLIC
  OPCOUNT_BIN_DIR="${PROJECT_BINARY_DIR}/bin" OPCOUNT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the commands that they run, so optimising them only slows the build.
target_compile_options(opcount_test_support PUBLIC -O0)
target_precompile_headers(opcount_test_support PRIVATE
  ${OPCOUNT_STANDARD_HEADERS} <random> <regex> <gmock/gmock.h> <nlohmann/json.hpp>)

# One GoogleTest program, <folder>_tests, from the sources in a folder and the libraries named after it.
function(opcount_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE opcount_test_support GTest::gmock_main ${ARGN})
  target_precompile_headers(${folder}_tests REUSE_FROM opcount_test_support)
  add_dependencies(${folder}_tests count-instrument)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
