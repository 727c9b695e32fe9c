set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(opcount_table STATIC table/table.cpp table/ptx_program.cpp table/ptx_text.cpp
  models/call.cpp models/interfaces.cpp models/routines.cpp)
target_include_directories(opcount_table PUBLIC . include)
target_link_libraries(opcount_table PRIVATE nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS base/*.cpp counters/*.cpp shadow/*.cpp scopes/*.cpp process/*.cpp output/*.cpp)
add_library(opcount SHARED ${sources})
target_link_libraries(opcount PRIVATE opcount_table nlohmann_json::nlohmann_json)
set_target_properties(opcount PROPERTIES CXX_VISIBILITY_PRESET hidden SOVERSION 1
  DEFINE_SYMBOL OPCOUNT_BUILDING_RUNTIME)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(opcount PRIVATE -mpopcnt)
endif()
# A private libstdc++ keeps the runtime out of the program's operator new, and suits any compiler's programs.
# It is never unloaded, since threads call into it as they exit.
target_link_options(opcount PRIVATE -static-libstdc++ LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
include(${PROJECT_SOURCE_DIR}/cmake/OldGlibc.cmake)
opcount_link_old_glibc(opcount)

# The part that is linked into each program and shared library.
add_library(opcount_hooks STATIC hooks/attach.c hooks/endings.c hooks/heap.c hooks/new.c)
target_include_directories(opcount_hooks PRIVATE . include)
target_compile_options(opcount_hooks PRIVATE -fexceptions)
# A program takes only the members that it needs.
set_target_properties(opcount_hooks PROPERTIES UNITY_BUILD OFF ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

set(OPCOUNT_WRAPPED_SYMBOLS
  malloc valloc calloc aligned_alloc memalign realloc reallocarray posix_memalign free
  _Znwm _ZnwmRKSt9nothrow_t _ZnwmSt11align_val_t _ZnwmSt11align_val_tRKSt9nothrow_t
  _Znam _ZnamRKSt9nothrow_t _ZnamSt11align_val_t _ZnamSt11align_val_tRKSt9nothrow_t
  _exit _Exit execv execvp execve execvpe fexecve execl execlp execle sigaction __sysv_signal
  __cudaPushCallConfiguration __cudaLaunchKernel __cudaLaunchKernel_ptsz cudaLaunchKernel cudaLaunchKernel_ptsz
  cudaLaunchKernelExC cudaLaunchKernelExC_ptsz cudaLaunchCooperativeKernel cudaLaunchCooperativeKernel_ptsz
  cudaGraphLaunch cudaGraphLaunch_ptsz cudaMalloc cudaMallocHost cudaMallocManaged cudaMallocPitch cudaHostAlloc
  cudaMallocAsync cudaMallocAsync_ptsz cudaFree cudaFreeHost cudaFreeAsync cudaFreeAsync_ptsz cudaDeviceReset
  cudaMallocFromPoolAsync cudaMallocFromPoolAsync_ptsz cudaMalloc3D cudaDeviceSynchronize cudaStreamSynchronize
  cudaStreamSynchronize_ptsz)
set(OPCOUNT_WRAPPED_SYMBOLS ${OPCOUNT_WRAPPED_SYMBOLS} PARENT_SCOPE)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/opcount ${PROJECT_BINARY_DIR}/include/opcount SYMBOLIC)

install(TARGETS opcount opcount_hooks LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY include/opcount DESTINATION include)

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
