find_package(zstd 1.4 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(opcount_trace STATIC ${sources})
target_link_libraries(opcount_trace PUBLIC opcount_html opcount_table PRIVATE zstd::libzstd_shared)
# These see every access, so unlike the rest of the program they repay optimisation.
set_source_files_properties(cache.cpp decode.cpp dependences.cpp nest.cpp replay.cpp reuse.cpp warps.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
target_link_libraries(count-instrument PRIVATE opcount_trace)
