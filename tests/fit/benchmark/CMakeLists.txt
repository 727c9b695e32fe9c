# Timings depend on the machine, so ctest never runs this.
add_executable(time_models time_models.cpp)
target_link_libraries(time_models PRIVATE opcount_test_support)
target_precompile_headers(time_models REUSE_FROM opcount_test_support)
add_dependencies(time_models count-instrument)
