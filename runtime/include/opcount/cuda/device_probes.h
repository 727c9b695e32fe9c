/* Part of device.h: the probes of probes.h, for nvcc's device pass. */
#pragma GCC system_header

#define __OPCOUNT_INLINE static __host__ __device__ __forceinline__
#define __OPCOUNT_PROBE constexpr __OPCOUNT_INLINE
#define __OPCOUNT_AT_RUN_TIME(...) (__builtin_is_constant_evaluated() ? 0 : (__VA_ARGS__))
#define __opcount_none 4294967295u

#include "device_counters.h"

/* Finds or takes a chunk's slot. The one past the last is for chunks that find no room. */
static __device__ __forceinline__ unsigned __opcount_gpu_slot_of(__opcount_gpu_footprint* __footprint,
                                                                 __opcount_u64 __key) {
  const unsigned __slots = __footprint->__pool.__slots;
  unsigned __slot = (__key * 0x9e3779b97f4a7c15ull >> 32) * __slots >> 32;
#pragma unroll 1
  for (unsigned __tries = 0; __tries < 1024; ++__tries, __slot = __slot + 1 == __slots ? 0 : __slot + 1) {
    /* A key is set once in a launch, so a stale read can only be 0. */
    __opcount_u64 __owner = __footprint->__pool.__keys[__slot];
    if (__owner == 0 && (__owner = atomicCAS(&__footprint->__pool.__keys[__slot], 0ull, __key)) == 0)
      __footprint->__pool.__chunks[atomicAdd(&__footprint->__tally.__chunks, 1u)] = {
          __owner = __key, __slot, {}};
    if (__owner == __key) return __slot;
  }
  __footprint->__tally.__has_overflowed = 1;
  return __slots;
}

/* Fills a chunk's entry of the cache, and returns it. Thousands of threads reach a new chunk at once, and
   their atomic operations would be served one at a time, so one lane asks for all of its warp. */
static __device__ __attribute__((__noinline__, __unused__)) __opcount_u64
__opcount_gpu_miss(__opcount_gpu_footprint* __footprint, __opcount_u64 __key) {
#if __CUDA_ARCH__ >= 700
  const unsigned __lanes = __match_any_sync(__activemask(), __key);
#else
  const unsigned __lanes = 1u << __opcount_lane();
#endif
  const unsigned __leader = __ffs(__lanes) - 1;
  unsigned __slot = __opcount_lane() == __leader ? __opcount_gpu_slot_of(__footprint, __key) : 0;
  __slot = __shfl_sync(__lanes, __slot, __leader);
  return __opcount_gpu_cached(__footprint, __key) = __key << __opcount_gpu_slot_bits | __slot;
}

/* Marks an aligned unit of 1 to 16 bytes: a load, a compare and a store, unless the cache misses. */
static __device__ __forceinline__ void __opcount_gpu_mark(__opcount_gpu_footprint* __footprint,
                                                          unsigned __mode, __opcount_u64 __at,
                                                          unsigned __unit) {
  const unsigned __shift = (__unit >= 2) + (__unit >= 4) + (__unit >= 8);
  const __opcount_u64 __key = (__at >> __shift) / __opcount_gpu_chunk_flags << 6 | __mode << 3 | __shift;
  __opcount_u64 __entry = __opcount_gpu_cached(__footprint, __key);
  if (__builtin_expect(__entry >> __opcount_gpu_slot_bits != __key, 0))
    __entry = __opcount_gpu_miss(__footprint, __key);
  unsigned char* const __flag = __opcount_gpu_flags(__footprint, __entry % (1 << __opcount_gpu_slot_bits)) +
                                (__at >> __shift) % __opcount_gpu_chunk_flags;
  __flag[0] = 1;
  if (__unit == 16) __flag[1] = 1;
}

static __device__ __forceinline__ unsigned __opcount_gpu_unit_of(__opcount_u64 __multiple) {
  return (__multiple | 16) & -(__multiple | 16);
}

static __device__ __attribute__((__noinline__, __unused__)) void __opcount_gpu_mark_range(
    unsigned __mode, __opcount_u64 __at, __opcount_u64 __size) {
  const unsigned __unit = __opcount_gpu_unit_of(__at | __size);
#pragma unroll 1
  for (__opcount_u64 __done = 0; __done < __size; __done += __unit)
    __opcount_gpu_mark(__opcount_gpu_marks, __mode, __at + __done, __unit);
}

/* A GPU refuses an access that is not aligned to its `__unit`, so one flag for each is exact. */
__OPCOUNT_INLINE void __opcount_mark_bytes(unsigned __site, const void* __start, __opcount_u64 __size,
                                           unsigned __unit) {
  if (__site == __opcount_none || __isShared(__start) || __isLocal(__start)) return;
#if __CUDA_ARCH__ >= 900
  if (__isClusterShared(__start)) return;
#endif
  __opcount_gpu_footprint* const __footprint = __opcount_gpu_marks;
  if (!__footprint) return;
  const unsigned __mode = __OPCOUNT_GPU_MODES[__site] - '0';
  if (__size == __unit && __unit != 0 && __unit <= 16)
    __opcount_gpu_mark(__footprint, __mode, (__opcount_address)__start, __unit);
  else
    __opcount_gpu_mark_range(__mode, (__opcount_address)__start, __size);
}

__OPCOUNT_INLINE void* __opcount_pass(unsigned __site, __opcount_address __offset, __opcount_address __size,
                                      __opcount_address __alignment, const volatile void* __object) {
  char* const __plain = (char*)__object;
  __opcount_mark_bytes(__site, __plain + __offset, __size,
                       __opcount_gpu_unit_of(__offset | __size | __alignment));
  return __plain;
}

#include "../object_probes.h"

__OPCOUNT_INLINE void* __opcount_memcpy(unsigned __n, unsigned __written, unsigned __read, void* __to,
                                        const void* __from, __SIZE_TYPE__ __size) {
  __opcount_add(__n, __size);
  __opcount_mark_bytes(__read, __from, __size, 0);
  __opcount_mark_bytes(__written, __to, __size, 0);
  return memcpy(__to, __from, __size);
}
__OPCOUNT_INLINE void* __opcount_memset(unsigned __n, unsigned __written, void* __to, int __value,
                                        __SIZE_TYPE__ __size) {
  __opcount_add(__n, __size);
  __opcount_mark_bytes(__written, __to, __size, 0);
  return memset(__to, __value, __size);
}
#define __opcount_memmove(__n, __written, __read, ...) memmove(__VA_ARGS__)

/* Reps, launches and the owners of memory are the host's to track. */
#define __opcount_kernel(__n) (void)0
#define __opcount_kernel_end(__n) (void)0
#define __opcount_loop(__n) (void)0
#define __opcount_may_allocate(__place) (void)0
#define __opcount_static_local(...) (void)0
#define __opcount_local_array(...) (void)0
#define __opcount_local_arrays(__n) (void)0
#define __opcount_passed_array(...) (void)0
#define __opcount_keep_scalar() (void)0
#define __opcount_no_constant() 0

#define __opcount_line(__first, __last) __first
#define __opcount_expand_and_drop(__tokens) __OPCOUNT_DROP(__tokens)
#define __OPCOUNT_DROP(__tokens)
#define __opcount_not_a_call

#define __OPCOUNT_GPU_PROBE __OPCOUNT_INLINE
#include "../template_probes.h"
#include "operand_probes.h"
