# Library headers take most of the time of compiling and of linting a file, so each is parsed only once for
# the runtime, once for the program and once for the tests.
set(OPCOUNT_STANDARD_HEADERS
  <algorithm> <array> <atomic> <chrono> <deque> <filesystem> <functional> <iostream> <list> <map> <memory>
  <mutex> <numeric> <optional> <ranges> <set> <span> <sstream> <string> <thread> <unordered_map>
  <unordered_set> <variant> <vector>)

# The libraries of `folder` that have no precompiled header of their own take that of `owner`.
function(opcount_share_headers folder owner)
  target_precompile_headers(${owner} PRIVATE ${OPCOUNT_STANDARD_HEADERS} ${ARGN})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(own ${target} PRECOMPILE_HEADERS)
    get_target_property(reused ${target} PRECOMPILE_HEADERS_REUSE_FROM)
    if(type STREQUAL "STATIC_LIBRARY" AND NOT own AND NOT reused)
      target_precompile_headers(${target} REUSE_FROM ${owner})
    endif()
  endforeach()
endfunction()
