/* What --cuda=host puts in place of cooperative_groups.h: blocks, and tiles of up to a warp. */
#ifndef OPCOUNT_CUDA_GROUPS_H
#define OPCOUNT_CUDA_GROUPS_H
#pragma GCC system_header

#include "host.h"

namespace cooperative_groups {

struct thread_block {
  static void sync(__OPCOUNT_CALLER) { __syncthreads(__at); }
  static unsigned thread_rank() { return __opcount_cuda_rank(); }
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};
inline thread_block this_thread_block() { return {}; }

template <unsigned __Size, class __Parent = void>
class thread_block_tile {
  static_assert(__Size <= 32, "--cuda=host has no thread_block_tile larger than a warp");
  static unsigned __first() { return __opcount_cuda_lane() & -__Size; }
  static unsigned __mask() { return ~0u >> (32 - __Size) << __first(); }

 public:
  explicit thread_block_tile(unsigned __threads) : __parent_size(__threads) {}
  template <class __Other>
  thread_block_tile(const thread_block_tile<__Size, __Other>& __tile) : __parent_size(__tile.__parent_size) {}

  static void sync(__OPCOUNT_CALLER) { __syncwarp(__mask(), __at); }
  static unsigned thread_rank() { return __opcount_cuda_lane() % __Size; }
  static constexpr unsigned num_threads() { return __Size; }
  static constexpr unsigned size() { return __Size; }
  unsigned meta_group_rank() const { return __opcount_cuda_rank() % __parent_size / __Size; }
  unsigned meta_group_size() const { return (__parent_size + __Size - 1) / __Size; }
  int any(int __test, __OPCOUNT_CALLER) const { return __any_sync(__mask(), __test, __at); }
  int all(int __test, __OPCOUNT_CALLER) const { return __all_sync(__mask(), __test, __at); }
  unsigned ballot(int __test, __OPCOUNT_CALLER) const {
    return __ballot_sync(__mask(), __test, __at) >> __first();
  }
#define __OPCOUNT_TILE_SHUFFLE(__name)                                    \
  template <class __T>                                                    \
  __T __name(__T __value, unsigned __operand, __OPCOUNT_CALLER) const {   \
    return __##__name##_sync(__mask(), __value, __operand, __Size, __at); \
  }
  __OPCOUNT_TILE_SHUFFLE(shfl)
  __OPCOUNT_TILE_SHUFFLE(shfl_up)
  __OPCOUNT_TILE_SHUFFLE(shfl_down)
  __OPCOUNT_TILE_SHUFFLE(shfl_xor)

  unsigned __parent_size;
};

template <unsigned __Size, class __Parent>
thread_block_tile<__Size, __Parent> tiled_partition(const __Parent& __parent) {
  return thread_block_tile<__Size, __Parent>(__parent.size());
}
template <class __Group>
void sync(const __Group& __group, __OPCOUNT_CALLER) {
  __group.sync(__at);
}

}  // namespace cooperative_groups

#endif
