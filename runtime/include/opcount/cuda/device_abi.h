/* What a unit that nvcc compiles shares with the runtime library. Not for use by hand. */
#ifndef OPCOUNT_CUDA_DEVICE_ABI_H
#define OPCOUNT_CUDA_DEVICE_ABI_H

#include "../abi.h"

/* A footprint on a GPU is a hash table of chunks. A slot has a key, which is 1 + the chunk's number, and
   three bitmaps with one bit a byte: read, written and atomic. One more key is set if the table overflows. */
enum { __opcount_gpu_chunk_shift = 18, __opcount_gpu_bitmap_words = (1 << __opcount_gpu_chunk_shift) / 32 };
struct __opcount_gpu_footprint {
  __opcount_u64* __keys;
  unsigned* __bitmaps;
  __opcount_u64 __slots;
};

/* The first thread of each launch writes its kernel's record. The shape is that of the latest. */
struct __opcount_gpu_record {
  unsigned __launches;
  unsigned __shape[7]; /* The grid, the block, and the bytes of dynamic shared memory. */
};

/* The last three are the host's names for variables on the device. */
struct __opcount_gpu_unit {
  struct __opcount_unit __unit;
  unsigned __kernels, __branches;
  const void* __bank;      /* The counters, then a record for each kernel. */
  const void* __footprint; /* A struct __opcount_gpu_footprint. */
  const void* __taken;     /* For each #if branch of the table, a char that is 1 if nvcc took it. */
};

#ifdef __cplusplus
extern "C" {
#endif
/* In libopcount_hooks.a, since each program and shared library may have a CUDA runtime of its own. */
void __opcount_gpu_attach(struct __opcount_gpu_unit*) __attribute__((__visibility__("hidden")));
void __opcount_gpu_detach(struct __opcount_gpu_unit*) __attribute__((__visibility__("default")));
#ifdef __cplusplus
}
#endif

#endif
