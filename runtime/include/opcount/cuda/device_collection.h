/* Part of device.h: the kernels that the runtime launches after the program's, to read what was counted. */
#pragma GCC system_header

/* Sums the stripes of the bank `blockIdx.y`, and leaves them zero. Other kernels may be stepping them. */
static __global__ void __opcount_gpu_take_sums(const __opcount_gpu_bank_place* __banks,
                                               __opcount_u64* __sums) {
  const __opcount_gpu_bank_place __bank = __banks[blockIdx.y];
  for (unsigned __word = blockIdx.x * blockDim.x + threadIdx.x; __word < __bank.__words;
       __word += gridDim.x * blockDim.x) {
    __opcount_u64 __sum = 0;
#pragma unroll 1
    for (unsigned __first = 0; __first < __bank.__stripes; __first += __opcount_gpu_least_stripes) {
      /* One at a time, each access would wait for memory before the next began. */
      __opcount_u64 __steps[__opcount_gpu_least_stripes];
      __opcount_u64* const __start = __bank.__start + __first * __bank.__words + __word;
      __builtin_assume(__isGlobal(__start));
      for (unsigned __at = 0; __at < __opcount_gpu_least_stripes; ++__at)
        __steps[__at] = __start[__at * __bank.__words];
      for (unsigned __at = 0; __at < __opcount_gpu_least_stripes; ++__at)
        if (__steps[__at] != 0) __steps[__at] = atomicExch(&__start[__at * __bank.__words], 0ull);
      for (unsigned __at = 0; __at < __opcount_gpu_least_stripes; ++__at) __sum += __steps[__at];
    }
    if (__sum != 0) __sums[__bank.__first_sum + __word] = __sum;
  }
}

static __device__ __forceinline__ __opcount_u64& __opcount_gpu_cached(__opcount_gpu_footprint* __footprint,
                                                                      __opcount_u64 __key) {
  return __footprint
      ->__cache[(unsigned(__key >> 6) + unsigned(__key & 63) * 40503) % __opcount_gpu_cache_size];
}
static __device__ __forceinline__ unsigned char* __opcount_gpu_flags(__opcount_gpu_footprint* __footprint,
                                                                     __opcount_u64 __slot) {
  return reinterpret_cast<unsigned char*>(__footprint + 1) + __slot * __opcount_gpu_chunk_flags;
}

/* A thread turns a group's flags into one bit if all are set, or else lists them. It leaves no flag or key.
 */
static __global__ void __opcount_gpu_take_flags(__opcount_gpu_footprint* __footprint) {
  const unsigned __end = __footprint->__tally.__chunks * __opcount_gpu_groups;
  for (unsigned __at = blockIdx.x * blockDim.x + threadIdx.x; __at < __end; __at += gridDim.x * blockDim.x) {
    __opcount_gpu_group __found = {__at / __opcount_gpu_groups, __at % __opcount_gpu_groups, {}};
    __opcount_gpu_chunk& __chunk = __footprint->__pool.__chunks[__found.__chunk];
    if (__found.__group == 0)
      __footprint->__pool.__keys[__chunk.__slot] = __opcount_gpu_cached(__footprint, __chunk.__key) = 0;
    __opcount_u64* const __flags = reinterpret_cast<__opcount_u64*>(
        __opcount_gpu_flags(__footprint, __chunk.__slot) + __found.__group * __opcount_gpu_group_flags);
    __opcount_u64 __any = 0, __all = ~0ull;
#pragma unroll 1
    for (unsigned __word = 0; __word < __opcount_gpu_group_flags / 64; ++__word) {
      __opcount_u64 __bits = 0;
      /* The product gathers the low bits of eight bytes in its top byte. */
      for (unsigned __byte = 0; __byte < 8; ++__byte)
        __bits |= __flags[8 * __word + __byte] * 0x0102040810204080ull >> 56 << 8 * __byte;
      for (unsigned __byte = 0; __byte < 8 && __bits != 0; ++__byte) __flags[8 * __word + __byte] = 0;
      __found.__bits[__word] = __bits, __any |= __bits, __all &= __bits;
    }
    if (__all == ~0ull)
      atomicOr(&__chunk.__full[__found.__group / 64], 1ull << __found.__group % 64);
    else if (__any != 0)
      __footprint->__pool.__groups[atomicAdd(&__footprint->__tally.__groups, 1u)] = __found;
  }
}
