# Timings depend on the machine, so ctest never runs this.
add_executable(trace_benchmark trace_benchmark.cpp)
target_link_libraries(trace_benchmark PRIVATE opcount_test_support)
target_precompile_headers(trace_benchmark REUSE_FROM opcount_test_support)
add_dependencies(trace_benchmark count-instrument)
