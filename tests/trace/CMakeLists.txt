opcount_tests(trace opcount_trace)
target_sources(trace_tests PRIVATE ../case_runner/case.cpp)
# It visits every byte of every access.
set_source_files_properties(footprints.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O2)

add_subdirectory(benchmark)
