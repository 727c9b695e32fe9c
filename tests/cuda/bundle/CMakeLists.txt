# The build of a GPU test bundle. ../prepare-bundle puts the sources beside it.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80-virtual CACHE STRING "That of the expected counts")
project(gpu-bundle C CXX CUDA)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
include_directories(SYSTEM libraries runtime runtime/include)

file(GLOB sources runtime/*/*.cpp)
add_library(opcount SHARED ${sources})
set_target_properties(opcount PROPERTIES CXX_VISIBILITY_PRESET hidden DEFINE_SYMBOL OPCOUNT_BUILDING_RUNTIME)
# The copy must have the name that the loader looks for.
file(COPY_FILE ${PROJECT_SOURCE_DIR}/libraries/libzstd.so ${PROJECT_BINARY_DIR}/libzstd.so.1)
target_link_libraries(opcount PRIVATE ${PROJECT_BINARY_DIR}/libzstd.so.1 ${CMAKE_DL_LIBS})
# The runtime has an operator new of its own, so it cannot share the program's libstdc++.
target_link_options(opcount PRIVATE -static-libstdc++ LINKER:-z,nodelete
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/runtime/exports.map)

file(GLOB sources runtime/*/*.c)
add_library(hooks STATIC ${sources})
target_compile_options(hooks PRIVATE -fexceptions)
target_link_libraries(hooks PUBLIC opcount)
file(STRINGS wrapped-symbols wrapped)
list(JOIN wrapped , wrapped)
target_link_options(hooks INTERFACE LINKER:${wrapped})

add_executable(compare compare.cpp)

file(GLOB samples samples/*.cu)
foreach(sample IN LISTS samples)
  cmake_path(GET sample STEM name)
  add_executable(${name}-plain ${sample} stopwatch.cu)
  target_link_options(${name}-plain PRIVATE
    LINKER:--wrap=__cudaLaunchKernel,--wrap=cudaLaunchKernel,--wrap=cudaLaunchKernelExC)
  foreach(level ops memory)
    add_executable(${name}-${level} units/${level}/${name}.cu)
    target_link_libraries(${name}-${level} PRIVATE hooks)
  endforeach()
endforeach()
