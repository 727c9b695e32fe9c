opcount_tests(case_runner opcount_table)
# Relinking makes ctest list the tests anew when a case is added.
set_property(TARGET case_runner_tests PROPERTY LINK_DEPENDS ${PROJECT_SOURCE_DIR}/tests/cases)
