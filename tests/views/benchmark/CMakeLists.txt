# Timings depend on the machine, so ctest never runs this.
add_executable(time_views time_views.cpp)
target_link_libraries(time_views PRIVATE opcount_support nlohmann_json::nlohmann_json)
target_compile_definitions(time_views PRIVATE OPCOUNT_PROGRAM="$<TARGET_FILE:count-instrument>")
add_dependencies(time_views count-instrument)
