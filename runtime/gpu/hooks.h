/* What the CUDA hooks, which are linked into the user's program, call in the runtime library. The library
   itself is built without the toolkit, and reaches CUDA only through a `cuda_api`. */
#pragma once
#include <stddef.h>

#include "opcount/cuda/device_abi.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct cuda_extent {
  unsigned x, y, z;
};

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
  int (*memory_info)(size_t* free, size_t* total);
  int (*allocate_on_host)(void**, size_t, unsigned flags);
  int (*release_on_host)(void*);
  int (*launch)(const void* kernel, struct cuda_extent grid, struct cuda_extent block, void** arguments,
                size_t shared, void* stream);
  int (*attributes_of)(void* attributes, const void* kernel);
  int (*create_event)(void**);
  int (*record)(void* event, void* stream);
  int (*query)(void* event);
  int (*time_between)(float* milliseconds, void* first, void* second);
};

void __opcount_gpu_load(struct __opcount_gpu_unit*, const struct cuda_api*);

/* Around a launch. The first returns whether the second must follow. A graph has no `kernel`, and 0
 * `threads`. */
int __opcount_gpu_before_launch(const struct cuda_api*, void* stream, const void* kernel);
void __opcount_gpu_after_launch(const struct cuda_api*, void* stream, __opcount_u64 threads, int error);

/* The program has waited for the GPU, so some launches may be ready to read. */
void __opcount_gpu_synchronized(const struct cuda_api*);
/* Gives up the runtime's own memory on the current device. Returns whether there was any. */
int __opcount_gpu_make_room(const struct cuda_api*);

void __opcount_gpu_failed(const struct cuda_api*, const char* call, int error);
void __opcount_gpu_allocated(void* block, size_t size);
void __opcount_gpu_released(void* block);
void __opcount_gpu_reset(const struct cuda_api*);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
