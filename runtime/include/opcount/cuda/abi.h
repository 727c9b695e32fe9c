/* What CUDA code that runs on the CPU calls in the runtime library. Not for use by hand. */
#ifndef OPCOUNT_CUDA_ABI_H
#define OPCOUNT_CUDA_ABI_H

#include "../abi.h"

/* The GPU that the CPU stands in for has compute capability 8.0. */
#define __OPCOUNT_CUDA_ARCH 800

enum {
  __opcount_cuda_warp_size = 32,
  __opcount_cuda_block_limit = 1024,
  __opcount_cuda_shared_limit = 163 * 1024,
  __opcount_cuda_tail_stream = 3
};

struct __opcount_cuda_place {
  const char* __file;
  unsigned __line;
};

struct __opcount_cuda_shape {
  unsigned __grid[3], __block[3];
  __opcount_u64 __shared_bytes;
  const void* __stream;
  bool __is_cooperative;
};

struct CUgraph_st;
struct CUgraphNode_st;

enum __opcount_cuda_collective {
  __opcount_cuda_shuffle, /* The value of the source lane. */
  __opcount_cuda_match,   /* The lanes whose value is the caller's. */
  __opcount_cuda_ballot,  /* The lanes whose value is not zero. */
  __opcount_cuda_joint,   /* See __opcount_cuda_as_warp. */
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

/* Where `extern __shared__` arrays begin, for all the blocks that the calling thread runs. */
void* __opcount_cuda_shared_start(void) __OPCOUNT_CALL;
int __opcount_cuda_is_shared(const void*) __OPCOUNT_CALL;
int __opcount_cuda_is_local(const void*) __OPCOUNT_CALL;
/* PTX has 32-bit addresses for shared memory. */
unsigned __opcount_cuda_to_shared(const void*) __OPCOUNT_CALL;
void* __opcount_cuda_from_shared(unsigned) __OPCOUNT_CALL;

/* A launch is configured, then its kernel is called and hands its body and the size of that to
   `submit`, then it is finished. */
void __opcount_cuda_configure(const __opcount_cuda_shape*, __opcount_cuda_place) __OPCOUNT_CALL;
void __opcount_cuda_submit(void (*)(const void*), const void*, __SIZE_TYPE__, const char*,
                           __opcount_cuda_place);
void __opcount_cuda_finish(void) __OPCOUNT_CALL;
void __opcount_cuda_name(__opcount_unit*, unsigned) __OPCOUNT_CALL;

/* A kernel that is cast to `void*` loses its type, so the cast leaves a function that can still call it. */
typedef void (*__opcount_cuda_caller)(const void*, void**);
void __opcount_cuda_remember(const void*, __opcount_cuda_caller) __OPCOUNT_CALL;
__opcount_cuda_caller __opcount_cuda_recall(const void*, __opcount_cuda_place) __OPCOUNT_CALL;

/* Returns how many of the block's threads gave a true predicate. */
__opcount_u64 __opcount_cuda_barrier(int, __opcount_cuda_place);
/* Kind, mask, value and source lane. */
__opcount_u64 __opcount_cuda_warp(__opcount_cuda_collective, unsigned, __opcount_u64, unsigned,
                                  __opcount_cuda_place);
/* Once all 32 lanes have come, calls the function once, with the pointers that they gave. */
void __opcount_cuda_as_warp(void (*)(void* const*), void*, __opcount_cuda_place);
void __opcount_cuda_grid_barrier(__opcount_cuda_place);
int __opcount_cuda_is_cooperative(void) __OPCOUNT_CALL;
/* Comes before whatever another block may see. It waits until all earlier blocks have ended. */
void __opcount_cuda_take_turn(void);
/* Lets the block's other threads run. A thread that has written nothing may be waiting for them. */
void __opcount_cuda_yield(int __has_written, __opcount_cuda_place);
void __opcount_cuda_ptx(const char*, __opcount_cuda_place, const __opcount_ptx_operand*, unsigned);
__attribute__((__noreturn__)) void __opcount_cuda_fail(const char*, __opcount_cuda_place) __OPCOUNT_CALL;

/* The kind is a cudaMemoryType. */
void* __opcount_cuda_allocate(__SIZE_TYPE__, int __kind) __OPCOUNT_CALL;
int __opcount_cuda_kind_of(const void*) __OPCOUNT_CALL;
int __opcount_cuda_release(void*) __OPCOUNT_CALL;
/* From now on only `release_all` frees it. */
void __opcount_cuda_keep(void*) __OPCOUNT_CALL;
void __opcount_cuda_release_all(void) __OPCOUNT_CALL;
__opcount_u64 __opcount_cuda_nanoseconds(void) __OPCOUNT_CALL;
long __opcount_cuda_clock(void) __OPCOUNT_CALL;

/* The sum of m x n grows by the product of m x k and k x n. All are by rows. */
void __opcount_cuda_multiply(int __m, int __n, int __k, const double*, const double*, double*);
/* Takes 'n', 'z', 'u' or 'd', as in `__fadd_rz`, or 0 for the mode before the last call. */
void __opcount_cuda_round(char);

/* Runs the function on a copy of these bytes: now, or when a graph or the running kernel gets to it. */
void __opcount_cuda_enqueue(const void* __stream, void (*)(const void*), const void*, __SIZE_TYPE__);
void* __opcount_cuda_new_stream(void) __OPCOUNT_CALL;
/* The graph that records a stream's work, or null. */
CUgraph_st* __opcount_cuda_capture_of(const void* __stream) __OPCOUNT_CALL;
void __opcount_cuda_begin_capture(const void* __stream, CUgraph_st*) __OPCOUNT_CALL;
void __opcount_cuda_end_capture(const CUgraph_st*) __OPCOUNT_CALL;

CUgraph_st* __opcount_cuda_new_graph(void) __OPCOUNT_CALL;
void __opcount_cuda_copy_graph(CUgraph_st* __to, const CUgraph_st*) __OPCOUNT_CALL;
void __opcount_cuda_delete_graph(CUgraph_st*) __OPCOUNT_CALL;
/* Zero if its edges form a cycle. */
int __opcount_cuda_launch_graph(const CUgraph_st*, const void* __stream);
CUgraphNode_st* __opcount_cuda_add_node(CUgraph_st*) __OPCOUNT_CALL;
void __opcount_cuda_add_edge(const CUgraphNode_st* __from, CUgraphNode_st*) __OPCOUNT_CALL;
void __opcount_cuda_clear_node(CUgraphNode_st*) __OPCOUNT_CALL;
/* The node of a copied graph that stands for one of the original, or null. */
CUgraphNode_st* __opcount_cuda_find_copy(CUgraph_st*, const CUgraphNode_st*) __OPCOUNT_CALL;
__SIZE_TYPE__ __opcount_cuda_list_nodes(CUgraph_st*, CUgraphNode_st**, __SIZE_TYPE__ __most);

#pragma GCC visibility pop
}

#endif
