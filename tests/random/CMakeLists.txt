find_package(CLI11 2.1 REQUIRED)

add_library(opcount_random STATIC
  check.cpp expression.cpp machine.cpp statement.cpp value.cpp
  generate_declarations.cpp generate_expressions.cpp generate_functions.cpp generate_loops.cpp
  generate_macros.cpp generate_places.cpp generate_program.cpp generate_statements.cpp)
target_link_libraries(opcount_random PUBLIC opcount_test_support)
target_precompile_headers(opcount_random REUSE_FROM opcount_test_support)

add_executable(random_programs random_programs.cpp)
target_link_libraries(random_programs PRIVATE opcount_random CLI11::CLI11)
add_dependencies(random_programs count-instrument)

add_executable(random_tests random_test.cpp)
target_link_libraries(random_tests PRIVATE opcount_random GTest::gtest_main)
target_precompile_headers(random_tests REUSE_FROM opcount_test_support)
add_dependencies(random_tests count-instrument)
gtest_discover_tests(random_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
