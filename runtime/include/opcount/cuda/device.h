/* A unit's variables on the GPU, as both of nvcc's passes see them. Not for use by hand.
   The table of the device's side includes this, having defined the __OPCOUNT_GPU macros and its arrays. */
#pragma GCC system_header

#include "device_abi.h"

/* A stripe is whole cache lines. A large unit has fewer, since all are read after each launch. */
enum : unsigned {
  __opcount_gpu_words =
      (__OPCOUNT_GPU_COUNTERS + __OPCOUNT_GPU_KERNELS * sizeof(__opcount_gpu_record) / 8) / 16 * 16 + 16,
  __opcount_gpu_least_stripes = 16,
  __opcount_gpu_stripes = (__opcount_gpu_words <= 2048 ? 4 : 1) * __opcount_gpu_least_stripes
};
static __device__ __opcount_u64 __opcount_gpu_bank[__opcount_gpu_stripes][__opcount_gpu_words]
    __attribute__((__aligned__(128)));
static __device__ __opcount_gpu_footprint* __opcount_gpu_marks;

#include "device_collection.h"

/* The device's side defines it at its end, where the branches that it took are known. */
#ifndef __CUDA_ARCH__
static __device__ char __opcount_gpu_taken[__OPCOUNT_GPU_BRANCHES + 1];

/* What is read from the GPU is added to these, so that it counts for the thread that launched. */
static __thread __opcount_u64 __opcount_gpu_copy[__OPCOUNT_GPU_COUNTERS + 1];
static void __opcount_gpu_locate(void** __bank, __opcount_run** __runs) {
  *__bank = __opcount_gpu_copy;
  *__runs = nullptr;
}

static __opcount_gpu_unit __opcount_gpu_self;
__attribute__((__constructor__(101))) static void __opcount_gpu_start() {
  __opcount_gpu_unit& __self = __opcount_gpu_self;
  __self.__unit.__version = __opcount_abi_version;
  __self.__unit.__runtime = &__opcount_runtime_of_abi_version_4;
  __self.__unit.__counters = __OPCOUNT_GPU_COUNTERS;
  __self.__unit.__table = __opcount_gpu_table;
  __self.__unit.__notices = __opcount_gpu_notices;
  __self.__unit.__locate = __opcount_gpu_locate;
  __self.__kernels = __OPCOUNT_GPU_KERNELS;
  __self.__branches = __OPCOUNT_GPU_BRANCHES;
  __self.__words = __opcount_gpu_words;
  __self.__stripes = __opcount_gpu_stripes;
  __self.__take_sums = (const void*)__opcount_gpu_take_sums;
  __self.__take_flags = (const void*)__opcount_gpu_take_flags;
  __self.__bank = &__opcount_gpu_bank;
  __self.__footprint = &__opcount_gpu_marks;
  __self.__taken = &__opcount_gpu_taken;
  __opcount_gpu_attach(&__self);
}
__attribute__((__destructor__(101))) static void __opcount_gpu_stop() {
  __opcount_gpu_detach(&__opcount_gpu_self);
}
#else
#include "device_probes.h"
#endif

/* Host code alone calls the host's probes, though it may be in a __host__ __device__ function. */
#pragma nv_diag_suppress 20011, 20013, 20014, 20015
