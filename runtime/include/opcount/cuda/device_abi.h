/* What a unit that nvcc compiles shares with the runtime library. Not for use by hand. */
#ifndef OPCOUNT_CUDA_DEVICE_ABI_H
#define OPCOUNT_CUDA_DEVICE_ABI_H

#include "../abi.h"

/* The first thread of each launch writes its kernel's record. The shape is that of the latest. */
struct __opcount_gpu_record {
  unsigned __launches;
  unsigned __shape[7]; /* The grid, the block, and the bytes of dynamic shared memory. */
};

/* A unit's counters, then its records. Blocks spread their steps over several stripes, each a copy of these.
 */
struct __opcount_gpu_bank_place {
  __opcount_u64* __start;
  unsigned __words, __stripes;
  __opcount_u64 __first_sum; /* Where its sums go among those of all units. */
};

/* A footprint is a flag, one byte, for each granule of 1 to 8 bytes. Flags are handed out in chunks, each for
   one mode and one granule. A chunk's key is `(address >> shift >> 16) << 6 | mode << 3 | shift`. */
enum {
  __opcount_gpu_chunk_flags = 1 << 16,
  __opcount_gpu_group_flags = 512,
  __opcount_gpu_groups = __opcount_gpu_chunk_flags / __opcount_gpu_group_flags,
  __opcount_gpu_slot_bits = 18,
  __opcount_gpu_cache_size = 1 << 20
};
struct __opcount_gpu_chunk {
  __opcount_u64 __key, __slot;
  __opcount_u64 __full[__opcount_gpu_groups / 64]; /* A bit for each group that has all its flags set. */
};
/* A group that has only some set. */
struct __opcount_gpu_group {
  unsigned __chunk, __group;
  __opcount_u64 __bits[__opcount_gpu_group_flags / 64];
};
struct __opcount_gpu_tally {
  unsigned __chunks, __groups, __has_overflowed, __padding;
};
struct __opcount_gpu_pool {
  __opcount_u64 __slots;
  __opcount_u64* __keys; /* By slot; a hash table. */
  struct __opcount_gpu_chunk* __chunks;
  struct __opcount_gpu_group* __groups;
};
/* The flags of its slots follow it, and then those of one more, for the accesses that find no room. */
struct __opcount_gpu_footprint {
  struct __opcount_gpu_tally __tally;
  struct __opcount_gpu_pool __pool;
  __opcount_u64 __cache[__opcount_gpu_cache_size]; /* Direct-mapped: a key, then its slot. */
};

struct __opcount_gpu_unit {
  struct __opcount_unit __unit;
  unsigned __kernels, __branches, __words, __stripes;
  /* The host's names for variables and kernels on the device. */
  const void* __bank;
  const void* __footprint; /* A pointer to a struct __opcount_gpu_footprint. */
  const void* __taken;     /* For each #if branch of the table, a char that is 1 if nvcc took it. */
  const void *__take_sums, *__take_flags;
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
