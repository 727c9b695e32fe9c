include(${PROJECT_SOURCE_DIR}/cmake/Llvm.cmake)
find_package(CLI11 2.1 REQUIRED)

# Parsing, inside Clang's own library, takes the time; more optimisation only slows this build.
add_compile_options($<$<CONFIG:Release>:-O1>)

# A stage is a folder: opcount_<folder> is built from its sources, and passes on what it links.
function(opcount_stage folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(opcount_${folder} STATIC ${sources})
  target_include_directories(opcount_${folder} PUBLIC . ${PROJECT_SOURCE_DIR}/runtime/include)
  target_link_libraries(opcount_${folder} PUBLIC ${ARGN})
endfunction()

opcount_stage(support opcount_llvm)
opcount_stage(plan opcount_support opcount_table)
opcount_stage(parse opcount_plan opcount_clang)
opcount_stage(analyze opcount_parse)
opcount_stage(rewrite opcount_plan)
opcount_stage(instrument opcount_rewrite)
opcount_stage(command opcount_analyze opcount_instrument)
opcount_stage(profile opcount_plan nlohmann_json::nlohmann_json)
opcount_stage(render opcount_profile)
opcount_stage(compare opcount_render)
opcount_stage(html opcount_render)
# Reading a large profile is most of the time of every view.
set_source_files_properties(profile/read.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
  SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(opcount_parse PRIVATE parse/clang.h)
target_precompile_headers(opcount_analyze REUSE_FROM opcount_parse)
list(JOIN OPCOUNT_WRAPPED_SYMBOLS " " wrapped)
target_compile_definitions(opcount_command PRIVATE OPCOUNT_WRAPPED_SYMBOLS="${wrapped}")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(count-instrument ${cli_sources})
target_link_libraries(count-instrument PRIVATE opcount_command opcount_compare opcount_html CLI11::CLI11)
target_compile_definitions(count-instrument PRIVATE OPCOUNT_VERSION="${PROJECT_VERSION}")
add_dependencies(count-instrument opcount opcount_hooks)
install(TARGETS count-instrument RUNTIME_DEPENDENCY_SET opcount_libraries DESTINATION bin)
set_target_properties(count-instrument PROPERTIES INSTALL_RPATH $ORIGIN/../lib/count-instrument/lib
  INSTALL_RPATH_USE_LINK_PATH ON)
# This kind of search path also serves the libraries' own libraries, and an older libstdc++ cannot displace it.
target_link_options(count-instrument PRIVATE LINKER:--disable-new-dtags)
add_custom_command(TARGET count-instrument POST_BUILD WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  COMMAND ${CMAKE_COMMAND} -E make_directory share/man/man1 share/bash-completion/completions
  COMMAND count-instrument man > share/man/man1/count-instrument.1
  COMMAND count-instrument completion > share/bash-completion/completions/count-instrument)

# The component `llvm` makes an installation need nothing but the C library. It is laid out as LLVM's own
# prefix is, where Clang looks for its headers and these libraries for each other.
install(RUNTIME_DEPENDENCY_SET opcount_libraries DESTINATION lib/count-instrument/lib COMPONENT llvm
  EXCLUDE_FROM_ALL DIRECTORIES ${LLVM_LIBRARY_DIR} PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt)\\.so")
file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include clangs_headers)
set(own_clang lib/count-instrument/lib/clang/${LLVM_VERSION_MAJOR})
install(DIRECTORY ${clangs_headers} DESTINATION ${own_clang} COMPONENT llvm EXCLUDE_FROM_ALL PATTERN omp.h EXCLUDE)
# Conda's is a link out of that folder.
file(REAL_PATH ${clangs_headers}/omp.h omp_header)
install(FILES ${omp_header} DESTINATION ${own_clang}/include COMPONENT llvm EXCLUDE_FROM_ALL OPTIONAL)
target_precompile_headers(count-instrument PRIVATE <CLI/CLI.hpp>)

# Stages with libraries or generated sources of their own add themselves to the program.
file(GLOB stages CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(stage IN LISTS stages)
  cmake_path(GET stage PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
