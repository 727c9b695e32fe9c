/* Part of host.h: barriers, and the calls that a warp makes together. */
#pragma GCC system_header

inline unsigned __opcount_cuda_rank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
inline __opcount_u64 __opcount_cuda_block_rank() {
  return blockIdx.x + gridDim.x * (blockIdx.y + __opcount_u64(gridDim.y) * blockIdx.z);
}
inline unsigned __opcount_cuda_lane() { return __opcount_cuda_rank() % warpSize; }

inline void __syncthreads(__OPCOUNT_CALLER) { __opcount_cuda_barrier(0, __at); }
inline int __syncthreads_count(int __test, __OPCOUNT_CALLER) { return __opcount_cuda_barrier(__test, __at); }
inline int __syncthreads_or(int __test, __OPCOUNT_CALLER) {
  return __opcount_cuda_barrier(__test, __at) != 0;
}
inline int __syncthreads_and(int __test, __OPCOUNT_CALLER) { return !__opcount_cuda_barrier(!__test, __at); }

/* One thread of a block runs at a time, so its fence need only hold back the compiler. */
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __opcount_cuda_take_turn(); }
inline void __threadfence_system() { __threadfence(), __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __nanosleep(unsigned, __OPCOUNT_CALLER) { __opcount_cuda_yield(0, __at); }
[[noreturn]] inline void __trap(__OPCOUNT_CALLER) { __opcount_cuda_fail("the kernel called __trap", __at); }
/* Like clock64, in a kernel it ticks at the rate that the device reports. */
extern "C" clock_t clock() noexcept __asm__("__opcount_cuda_clock");
inline long long clock64() { return __opcount_cuda_nanoseconds(); }

inline unsigned __ballot_sync(unsigned __mask, int __test, __OPCOUNT_CALLER) {
  return __opcount_cuda_warp(__opcount_cuda_ballot, __mask, __test != 0, 0, __at);
}
inline int __any_sync(unsigned __mask, int __test, __OPCOUNT_CALLER) {
  return __ballot_sync(__mask, __test, __at) != 0;
}
inline int __all_sync(unsigned __mask, int __test, __OPCOUNT_CALLER) {
  return __ballot_sync(__mask, !__test, __at) == 0;
}
inline int __uni_sync(unsigned __mask, int __test, __OPCOUNT_CALLER) {
  return __all_sync(__mask, __test, __at) || !__any_sync(__mask, __test, __at);
}
inline void __syncwarp(unsigned __mask = ~0u, __OPCOUNT_CALLER) { __ballot_sync(__mask, 0, __at); }
inline unsigned __activemask(__OPCOUNT_CALLER) {
  return __opcount_cuda_warp(__opcount_cuda_active, 0, 0, 0, __at);
}

/* Types narrower than int are promoted, as by the toolkit's overloads. */
template <class __T>
using __opcount_cuda_word =
    typename std::conditional<std::is_convertible<__T, int>::value && !std::is_class<__T>::value &&
                                  sizeof(__T) < sizeof(int),
                              int, __T>::type;

template <class __T>
inline __opcount_cuda_word<__T> __opcount_cuda_from_lane(unsigned __mask, __T __value, unsigned __source,
                                                         __opcount_cuda_place __at) {
  static_assert(sizeof(__T) <= sizeof(__opcount_u64), "a shuffle moves at most 8 bytes");
  return __opcount_cuda_bits<__T>(__opcount_cuda_warp(
      __opcount_cuda_shuffle, __mask, __opcount_cuda_bits<__opcount_u64>(__value), __source, __at));
}

/* A segment is `__width` lanes, from `__first` on. A lane whose source lies past it keeps its own value. */
#define __OPCOUNT_SHUFFLE(__name, __Operand, ...)                                                      \
  template <class __T>                                                                                 \
  inline __opcount_cuda_word<__T> __name(unsigned __mask, __T __value, __Operand __operand,            \
                                         int __width = warpSize, __OPCOUNT_CALLER) {                   \
    const unsigned __lane = __opcount_cuda_lane(), __first = __lane & -__width, __by = __operand & 31; \
    return __opcount_cuda_from_lane(__mask, __value, __VA_ARGS__, __at);                               \
  }
__OPCOUNT_SHUFFLE(__shfl_sync, int, __first + (__by & (__width - 1)))
__OPCOUNT_SHUFFLE(__shfl_up_sync, unsigned, __lane >= __first + __by ? __lane - __by : __lane)
__OPCOUNT_SHUFFLE(__shfl_down_sync, unsigned, __lane + __by < __first + __width ? __lane + __by : __lane)
__OPCOUNT_SHUFFLE(__shfl_xor_sync, int, (__lane ^ __by) < __first + __width ? __lane ^ __by : __lane)

template <class __T>
inline unsigned __match_any_sync(unsigned __mask, __T __value, __OPCOUNT_CALLER) {
  return __opcount_cuda_warp(__opcount_cuda_match, __mask, __opcount_cuda_bits<__opcount_u64>(__value), 0,
                             __at);
}
template <class __T>
inline unsigned __match_all_sync(unsigned __mask, __T __value, int* __is_uniform, __OPCOUNT_CALLER) {
  const unsigned __present = __ballot_sync(__mask, 1, __at);
  *__is_uniform = __match_any_sync(__mask, __value, __at) == __present;
  return *__is_uniform ? __mask : 0;
}

#define __OPCOUNT_WARP_REDUCTION(__name, __T, ...)                                             \
  inline __T __name(unsigned __mask, __T __value, __OPCOUNT_CALLER) {                          \
    unsigned __lanes = __ballot_sync(__mask, 1, __at);                                         \
    __T __a = __opcount_cuda_from_lane(__mask, __value, __builtin_ctz(__lanes), __at);         \
    while (__lanes &= __lanes - 1) {                                                           \
      const __T __b = __opcount_cuda_from_lane(__mask, __value, __builtin_ctz(__lanes), __at); \
      __a = __VA_ARGS__;                                                                       \
    }                                                                                          \
    return __a;                                                                                \
  }
__OPCOUNT_WARP_REDUCTION(__reduce_add_sync, int, unsigned(__a) + __b)
__OPCOUNT_WARP_REDUCTION(__reduce_add_sync, unsigned, __a + __b)
__OPCOUNT_WARP_REDUCTION(__reduce_min_sync, int, min(__a, __b))
__OPCOUNT_WARP_REDUCTION(__reduce_min_sync, unsigned, min(__a, __b))
__OPCOUNT_WARP_REDUCTION(__reduce_max_sync, int, max(__a, __b))
__OPCOUNT_WARP_REDUCTION(__reduce_max_sync, unsigned, max(__a, __b))
__OPCOUNT_WARP_REDUCTION(__reduce_and_sync, unsigned, __a& __b)
__OPCOUNT_WARP_REDUCTION(__reduce_or_sync, unsigned, __a | __b)
__OPCOUNT_WARP_REDUCTION(__reduce_xor_sync, unsigned, __a ^ __b)
