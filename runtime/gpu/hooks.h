/* What the CUDA hooks, which are linked into the user's program, call in the runtime library. The library
   itself is built without the toolkit, and reaches CUDA only through a `cuda_api`. */
#pragma once
#include <stddef.h>

#include "opcount/cuda/device_abi.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Errors and enumerations are ints, and streams pointers. */
struct cuda_api {
  int (*get_device)(int*);
  int (*set_device)(int);
  int (*peek_error)(void);
  int (*take_error)(void);
  const char* (*error_text)(int);
  int (*is_capturing)(void* stream, int* status);
  int (*exchange_capture_mode)(int*);
  int (*synchronize)(void* stream);
  int (*allocate)(void**, size_t);
  int (*release)(void*);
  int (*fill)(void*, int, size_t, void* stream);
  int (*copy)(void* to, const void* from, size_t, int kind, void* stream);
  int (*address_of)(void**, const void* symbol);
};

void __opcount_gpu_load(struct __opcount_gpu_unit*, const struct cuda_api*);

/* Around a launch. The first returns whether the second must follow. A graph has 0 `threads`. */
int __opcount_gpu_before_launch(const struct cuda_api*, void* stream, __opcount_u64 threads);
void __opcount_gpu_after_launch(const struct cuda_api*, void* stream, __opcount_u64 threads, int error);

void __opcount_gpu_failed(const struct cuda_api*, const char* call, int error);
void __opcount_gpu_allocated(void* block, size_t size);
void __opcount_gpu_released(void* block);
void __opcount_gpu_reset(const struct cuda_api*);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
