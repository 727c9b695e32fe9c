opcount_tests(install)
target_compile_definitions(install_tests PRIVATE OPCOUNT_BUILD_DIR="${PROJECT_BINARY_DIR}")
