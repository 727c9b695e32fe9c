/* Part of device.h: the probes of probes.h, for nvcc's device pass. */
#pragma GCC system_header

#define __OPCOUNT_INLINE static __host__ __device__ __forceinline__
#define __OPCOUNT_PROBE constexpr __OPCOUNT_INLINE
#define __OPCOUNT_AT_RUN_TIME(...) (__builtin_is_constant_evaluated() ? 0 : (__VA_ARGS__))
#define __opcount_none 4294967295u

/* ptxas turns this into one atomic for each warp. */
__OPCOUNT_INLINE int __opcount_add(unsigned __n, __opcount_u64 __amount) {
  atomicAdd(&__opcount_gpu_bank[__n], __amount);
  return 0;
}
__OPCOUNT_PROBE int __opcount_hit(unsigned __n) {
  return __OPCOUNT_AT_RUN_TIME(__n == __opcount_none ? 0 : __opcount_add(__n, 1));
}
#define __opcount_enter __opcount_hit

static __device__ __forceinline__ void __opcount_global(unsigned __n) {
  if ((threadIdx.x | threadIdx.y | threadIdx.z | blockIdx.x | blockIdx.y | blockIdx.z) != 0) return;
  auto* const __record =
      reinterpret_cast<__opcount_gpu_record*>(__opcount_gpu_bank + __OPCOUNT_GPU_COUNTERS) + __n;
  unsigned __shared_bytes = 0;
#ifdef __NVCC__
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(__shared_bytes));
#endif
  /* As seven stores in a row, this would cost a small kernel ten more registers. */
#pragma unroll 1
  for (int __at = 0; __at < 7; ++__at)
    const_cast<volatile unsigned*>(__record->__shape)[__at] = __at == 0   ? gridDim.x
                                                              : __at == 1 ? gridDim.y
                                                              : __at == 2 ? gridDim.z
                                                              : __at == 3 ? blockDim.x
                                                              : __at == 4 ? blockDim.y
                                                              : __at == 5 ? blockDim.z
                                                                          : __shared_bytes;
  /* Unlike atomicAdd, this is not combined across the warp first. */
  atomicInc(&__record->__launches, ~0u);
}

/* The chunk's bitmaps, or null if the table is full. */
static __device__ __forceinline__ unsigned* __opcount_gpu_chunk(__opcount_u64 __key) {
  const unsigned __slots = __opcount_gpu_marks.__slots;
  __opcount_u64* const __keys = __opcount_gpu_marks.__keys;
  unsigned __slot = (__key * 0x9e3779b97f4a7c15ull >> 32) * __slots >> 32;
  for (unsigned __left = __slots; __left > 0; --__left, __slot = __slot + 1 == __slots ? 0 : __slot + 1) {
    /* A key is set once, so a stale read can only be 0. */
    __opcount_u64 __owner = __keys[__slot];
    if (__owner == 0) __owner = atomicCAS(&__keys[__slot], 0ull, __key);
    if (__owner == 0 || __owner == __key)
      return __opcount_gpu_marks.__bitmaps + 3ull * __opcount_gpu_bitmap_words * __slot;
  }
  if (__keys) __keys[__slots] = 1;
  return nullptr;
}

/* `__modes` has a bit for each bitmap. */
static __device__ __attribute__((__noinline__, __unused__)) void __opcount_gpu_mark(unsigned __modes,
                                                                                    __opcount_u64 __at,
                                                                                    __opcount_u64 __end) {
  for (; __at < __end; __at = (__at | 31) + 1) {
    unsigned* __word = __opcount_gpu_chunk((__at >> __opcount_gpu_chunk_shift) + 1);
    if (!__word) return;
    __word += __at / 32 % __opcount_gpu_bitmap_words;
    const unsigned __bits = (__end - __at < 32 ? (1u << (__end - __at)) - 1 : ~0u) << __at % 32;
    for (unsigned __left = __modes; __left != 0; __left >>= 1, __word += __opcount_gpu_bitmap_words)
      if ((__left & 1) && (*__word & __bits) != __bits) atomicOr(__word, __bits);
  }
}

__OPCOUNT_INLINE void* __opcount_pass(unsigned __site, __opcount_address __offset, __opcount_address __size,
                                      const volatile void* __object) {
  void* const __plain = const_cast<void*>(__object);
  const __opcount_u64 __at = (__opcount_address)__plain + __offset;
  if (__site != __opcount_none && !__isShared(__plain) && !__isLocal(__plain))
    __opcount_gpu_mark(__OPCOUNT_GPU_MODES[__site] - '0', __at, __at + __size);
  return __plain;
}

#define __opcount_touch_as_is(__site, __alignment, ...)                        \
  (*(__typeof__(&(__VA_ARGS__)))__opcount_pass(__site, 0, sizeof(__VA_ARGS__), \
                                               (const volatile void*)&(__VA_ARGS__)))
template <class __T>
__OPCOUNT_PROBE __T* __opcount_through(unsigned __site, __opcount_address __offset, __opcount_address __size,
                                       __T* __pointer) {
  return (void)__OPCOUNT_AT_RUN_TIME(
             __opcount_pass(__site, __offset, __size, (const volatile void*)__pointer)),
         __pointer;
}
template <class __T>
__OPCOUNT_PROBE __T&& __opcount_part(unsigned __site, __opcount_address __offset, __opcount_address __size,
                                     __T&& __object) {
  return (void)__opcount_through(__site, __offset, __size, __builtin_addressof(__object)),
         static_cast<__T&&>(__object);
}
template <class __T>
__OPCOUNT_PROBE __T&& __opcount_touch(unsigned __site, __T&& __object) {
  return __opcount_part(__site, 0, sizeof(__T), static_cast<__T&&>(__object));
}

__OPCOUNT_INLINE void* __opcount_memcpy(unsigned __n, unsigned __written, unsigned __read, void* __to,
                                        const void* __from, __SIZE_TYPE__ __size) {
  __opcount_add(__n, __size);
  return memcpy(__opcount_pass(__written, 0, __size, __to), __opcount_pass(__read, 0, __size, __from),
                __size);
}
__OPCOUNT_INLINE void* __opcount_memset(unsigned __n, unsigned __written, void* __to, int __value,
                                        __SIZE_TYPE__ __size) {
  __opcount_add(__n, __size);
  return memset(__opcount_pass(__written, 0, __size, __to), __value, __size);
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

#include "../template_probes.h"
