find_package(zstd 1.4 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(opcount PRIVATE ${sources})
target_link_libraries(opcount PRIVATE zstd::libzstd_shared)
