// Shuffles, votes, atomics, inline PTX, and a wait for a thread that starts later.
// expect-kernel tally: iterations=80 by_rep.atomic=16 by_rep.written=0 by_rep.touched=16
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cassert>

__device__ int total, biggest, bins[4];
__device__ float weight;

__global__ void exchange() {
  const int lane = threadIdx.x % warpSize;
  double sum = lane;
  for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(~0u, sum, by);  // expect: fp64.add=320
  assert(__shfl_sync(~0u, sum, 0) == 496);
  assert(__shfl_up_sync(~0u, lane, 1, 8) == (lane % 8 ? lane - 1 : lane));
  assert(__shfl_xor_sync(~0u, lane, 5) == (lane ^ 5));
  assert(__shfl_sync(~0u, lane, 9, 8) == lane / 8 * 8 + 1);
  assert(__match_any_sync(~0u, lane / 16) == (lane < 16 ? 0xffffu : 0xffff0000u));
  assert(__any_sync(~0u, lane == 7) && !__all_sync(~0u, lane == 7));
  assert(__reduce_add_sync(~0u, lane) == 496);
  const unsigned odd = __ballot_sync(~0u, lane % 2);
  if (lane % 2) assert(odd == 0xaaaaaaaa && __shfl_sync(odd, lane, 3) == 3);
  if (lane >= 4) assert(__ballot_sync(0xfffffff0, 1) == 0xfffffff0);
  assert(__syncthreads_count(lane < 3) == 6);

  const auto tile = cooperative_groups::tiled_partition<4>(cooperative_groups::this_thread_block());
  assert(tile.shfl(lane, 2) == lane / 4 * 4 + 2 && tile.ballot(lane % 4 == 1) == 2);
  namespace cg = cooperative_groups;
  sum = cg::reduce(tile, 0.5f, cg::plus<float>());  // expect: fp32.add=64 uncounted=0
  sum += cg::reduce(tile, lane, cg::greater<int>());  // expect: int32.max=64
  assert(sum == 2 + lane / 4 * 4 + 3);
  assert(cg::inclusive_scan(tile, 1.0) == lane % 4 + 1);  // expect: fp64.add=64
  sum = cg::reduce(tile, lane, [](int a, int b) { return a | b; });  // expect: uncounted=1
  unsigned own;
  asm("mov.u32 %0, %%laneid;" : "=r"(own));  // expect: uncounted=0
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %0, 16; @p add.u32 %0, %0, %1; }" : "+r"(own) : "r"(100));
  assert(own == lane + (lane < 16 ? 100 : 0));
}

__global__ void tally() {
  atomicAdd(&total, 2);                  // expect: only int32.atomic=80 int32.add=80
  atomicMax(&biggest, threadIdx.x);      // expect: only int32.atomic=80 int32.max=80
  atomicAdd(&weight, 0.5f);              // expect: only fp32.atomic=80 fp32.add=80
  atomicCAS(bins + threadIdx.x % 4, 0, 1);  // expect: int32.atomic=80 int32.load=0
}

__global__ void hand_over() {
  __shared__ volatile int flag;
  __shared__ int lock;
  if (threadIdx.x == 0) flag = lock = 0;
  __syncthreads();
  if (threadIdx.x == 0)
    while (flag == 0) {
    }
  if (threadIdx.x == 32) flag = 1;
  if (threadIdx.x == 64)
    while (atomicAdd(&lock, 0) == 0) {
    }
  if (threadIdx.x == 96) atomicExch(&lock, 1);
}

int main() {
  exchange<<<1, 64>>>();
  tally<<<2, 40>>>();
  hand_over<<<1, 128>>>();
  int seen = 0;
  cudaMemcpyFromSymbol(&seen, total, sizeof seen);
  tally<<<1, 2000>>>();
  return !(seen == 160 && cudaGetLastError() != cudaSuccess && cudaGetLastError() == cudaSuccess);
}
