opcount_tests(cuda opcount_resources)

# Without the toolkit, the tests that need it are skipped.
find_path(OPCOUNT_CUDA_INCLUDE_DIR cuda_occupancy.h HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(OPCOUNT_CUDA_INCLUDE_DIR)
  target_include_directories(cuda_tests SYSTEM PRIVATE ${OPCOUNT_CUDA_INCLUDE_DIR})
endif()
