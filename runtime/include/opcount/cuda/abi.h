/* What CUDA code that runs on the CPU calls in the runtime library. Not for use by hand. */
#ifndef OPCOUNT_CUDA_ABI_H
#define OPCOUNT_CUDA_ABI_H

#include "../abi.h"

/* The GPU that the CPU stands in for has compute capability 8.0. */
#define __OPCOUNT_CUDA_ARCH 800

enum {
  __opcount_cuda_warp_size = 32,
  __opcount_cuda_block_limit = 1024,
  __opcount_cuda_shared_limit = 163 * 1024
};

struct __opcount_cuda_place {
  const char* __file;
  unsigned __line;
};

struct __opcount_cuda_shape {
  unsigned __grid[3], __block[3];
  __opcount_u64 __shared_bytes;
};

enum __opcount_cuda_collective {
  __opcount_cuda_shuffle, /* The value of the source lane. */
  __opcount_cuda_match,   /* The lanes whose value is the caller's. */
  __opcount_cuda_ballot,  /* The lanes whose value is not zero. */
  __opcount_cuda_active   /* The lanes that have come to the same place. */
};

/* An operand of inline PTX. An output has an address too. */
struct __opcount_ptx_operand {
  __opcount_u64 __bits;
  void* __output;
  unsigned __size;
};

extern "C" {
#pragma GCC visibility push(default)

/* Zero in host code. A launch is unnamed until a thread enters a kernel that is instrumented. */
enum { __opcount_cuda_unnamed = 1, __opcount_cuda_named };
extern __thread int __opcount_cuda_in_kernel __attribute__((__tls_model__("initial-exec")));
extern __thread int __opcount_cuda_last_error __attribute__((__tls_model__("initial-exec")));
extern char __opcount_cuda_dynamic_shared[__opcount_cuda_shared_limit];

/* A launch is configured, then its kernel is called and hands its body to `run`, then it is finished. */
void __opcount_cuda_configure(const __opcount_cuda_shape*, __opcount_cuda_place) __OPCOUNT_CALL;
void __opcount_cuda_run(void (*)(const void*), const void*, const char*, __opcount_cuda_place);
void __opcount_cuda_finish(void) __OPCOUNT_CALL;
void __opcount_cuda_name(__opcount_unit*, unsigned) __OPCOUNT_CALL;

/* A kernel that is cast to `void*` loses its type, so the cast leaves a function that can still call it. */
typedef void (*__opcount_cuda_caller)(const void*, void**);
void __opcount_cuda_remember(const void*, __opcount_cuda_caller) __OPCOUNT_CALL;
__opcount_cuda_caller __opcount_cuda_recall(const void*, __opcount_cuda_place) __OPCOUNT_CALL;

/* Returns how many of the block's threads gave a true predicate. */
unsigned __opcount_cuda_barrier(int, __opcount_cuda_place);
/* Kind, mask, value and source lane. */
__opcount_u64 __opcount_cuda_warp(__opcount_cuda_collective, unsigned, __opcount_u64, unsigned,
                                  __opcount_cuda_place);
/* Lets the block's other threads run. A thread that has written nothing may be waiting for them. */
void __opcount_cuda_yield(int __has_written, __opcount_cuda_place);
void __opcount_cuda_ptx(const char*, __opcount_cuda_place, const __opcount_ptx_operand*, unsigned);
__attribute__((__noreturn__)) void __opcount_cuda_fail(const char*, __opcount_cuda_place) __OPCOUNT_CALL;

/* The kind is a cudaMemoryType. */
void* __opcount_cuda_allocate(__SIZE_TYPE__, int __kind) __OPCOUNT_CALL;
int __opcount_cuda_kind_of(const void*) __OPCOUNT_CALL;
int __opcount_cuda_release(void*) __OPCOUNT_CALL;
void __opcount_cuda_release_all(void) __OPCOUNT_CALL;
__opcount_u64 __opcount_cuda_nanoseconds(void) __OPCOUNT_CALL;

#pragma GCC visibility pop
}

#endif
