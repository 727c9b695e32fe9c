# The runtime once more, for ThreadSanitizer. The tests put it ahead of the plain one with LD_LIBRARY_PATH.
# Its callers are built by Clang, whose sanitizer library resolves it.
get_target_property(sources opcount SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/runtime/ REGEX "^[^/$]")
add_library(opcount_tsan SHARED ${sources})
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS CXX_VISIBILITY_PRESET DEFINE_SYMBOL INCLUDE_DIRECTORIES
                 LINK_LIBRARIES LINK_OPTIONS PRECOMPILE_HEADERS SOVERSION)
  get_property(value TARGET opcount PROPERTY ${property})
  set_property(TARGET opcount_tsan PROPERTY ${property} ${value})
endforeach()
target_compile_options(opcount_tsan PRIVATE -fsanitize=thread -O0)
set_target_properties(opcount_tsan PROPERTIES OUTPUT_NAME opcount EXPORT_COMPILE_COMMANDS OFF
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tsan)

opcount_tests(processes)
add_dependencies(processes_tests opcount_tsan)
target_compile_definitions(processes_tests PRIVATE OPCOUNT_TSAN_DIR="${CMAKE_CURRENT_BINARY_DIR}/tsan")
