// The parts of CUDA that host mode has beyond plain kernels. Each function checks its own results.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cassert>

namespace cg = cooperative_groups;

template <class T>
T* zeros(int n) {
  T* block;
  cudaMallocManaged(&block, n * sizeof(T));
  cudaMemset(block, 0, n * sizeof(T));
  return block;
}

__global__ void affine(float* x, float scale, float shift) { x[threadIdx.x] = x[threadIdx.x] * scale + shift; }

void graphs() {
  float *x = zeros<float>(4), scale = 3, shift = 0;
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&event);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  affine<<<1, 4, 0, first>>>(x, 1, 1);
  cudaEventRecord(event, first), cudaStreamWaitEvent(second, event);
  cudaMemcpyAsync(x + 3, &shift, sizeof shift, cudaMemcpyDefault, second);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&runnable, graph), cudaGraphDestroy(graph);
  assert(x[0] == 0);
  shift = 7;
  cudaGraphLaunch(runnable, first), cudaGraphLaunch(runnable, first);
  assert(x[0] == 2 && x[3] == 7);

  // The node that is added first runs last.
  void* arguments[] = {&x, &scale, &shift};
  const cudaKernelNodeParams node = {(void*)affine, 1, 4, 0, arguments, nullptr};
  cudaGraphNode_t last, before;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&last, graph, nullptr, 0, &node);
  cudaGraphAddKernelNode(&before, graph, nullptr, 0, &node);
  cudaGraphAddDependencies(graph, &before, &last, 1);
  cudaGraphInstantiate(&runnable, graph);
  shift = 0;
  cudaGraphExecKernelNodeSetParams(runnable, before, &node);
  cudaGraphLaunch(runnable, first);
  assert(x[0] == 2 * 3 * 3 + 7);
}

// Each block's shared and local variables outlast the grid's barriers.
__global__ void rotate(int* ring) {
  __shared__ int own;
  extern __shared__ int dynamic[];
  const cg::grid_group grid = cg::this_grid();
  const int rank = grid.thread_rank(), size = grid.size();
  own = dynamic[0] = blockIdx.x;
  int value = rank;
  for (int step = 0; step < 3; ++step) {
    ring[rank] = value;
    grid.sync();
    value = ring[(rank + 50) % size];
    grid.sync();
  }
  assert(value == (rank + 150) % size && own == int(blockIdx.x) && dynamic[0] == own);
}

__global__ void partitions() {
  const cg::thread_block block = cg::this_thread_block();
  const int rank = block.thread_rank();
  assert(cg::reduce(cg::tiled_partition<64>(block), rank, cg::plus<int>()) == (rank < 64 ? 2016 : 6112));
  const auto tile = cg::tiled_partition<8>(block);
  assert(cg::inclusive_scan(tile, 2) == 2 + 2 * (rank % 8));
  const auto same = cg::labeled_partition(tile, rank % 8 % 3);
  assert(same.size() == (rank % 8 % 3 == 2 ? 2u : 3u) && cg::reduce(same, rank % 8, cg::less<int>()) == rank % 8 % 3);
  if (rank % 32 > 20) assert(cg::coalesced_threads().thread_rank() == rank % 32 - 21u);
}

void groups() {
  int* ring = zeros<int>(5 * 40);
  void* arguments[] = {&ring};
  assert(cudaLaunchCooperativeKernel((void*)rotate, 5, 40, arguments, sizeof(int)) == cudaSuccess);
  partitions<<<1, 128>>>();
}

__global__ void sample(cudaTextureObject_t texture, cudaSurfaceObject_t surface) {
  surf2Dwrite(40.0f, surface, sizeof(float), 1);
  assert(tex2D<float>(texture, 0.25f, 0.25f) == 1 && tex2D<float>(texture, 0.5f, 0.5f) == 11.5f);
  assert(tex2D<float>(texture, 1.25f, 0.75f) == 3 && tex2D<float>(texture, 0.25f, 1.75f) == 0);
}

void textures() {
  const float texels[] = {1, 2, 3, 4};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {cudaResourceTypeArray, {}};
  cudaMallocArray(&resource.res.array.array, &format, 2, 2);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 8, 8, 2, cudaMemcpyDefault);
  cudaTextureDesc how = {};
  how.addressMode[1] = cudaAddressModeBorder, how.filterMode = cudaFilterModeLinear, how.normalizedCoords = 1;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr), cudaCreateSurfaceObject(&surface, &resource);
  sample<<<1, 1>>>(texture, surface);
}

__global__ void descend(float* x, int depth) {
  if (depth == 0) return;
  affine<<<1, 1, 0, cudaStreamTailLaunch>>>(x, 10, depth);
  descend<<<1, 1>>>(x, depth - 1);
}

// Its first blocks use no atomic operation, so the others may run on several threads.
__global__ void ticket(const float* x, float* y, int* next, int* tickets) {
  __shared__ float staged[64];
  staged[threadIdx.x] = x[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  y[blockIdx.x * 64 + threadIdx.x] = staged[63 - threadIdx.x] + 1;
  if (blockIdx.x >= 100 && threadIdx.x == 0) tickets[blockIdx.x] = atomicAdd(next, 1);
}

// The device reports 1 GHz, the rate of clock64.
__global__ void ticks() {
  const long long before = clock64(), now = clock();
  assert(before <= now && now <= clock64());
}

int main() {
  ticks<<<1, 1>>>();
  assert(clock() < 600 * CLOCKS_PER_SEC);
  graphs();
  groups();
  textures();
  assert(fabs(erfc(erfcinv(1e-9)) - 1e-9) < 1e-22 && fabs(normcdf(normcdfinv(0.9)) - 0.9) < 1e-15);
  float* digits = zeros<float>(1);
  descend<<<1, 1>>>(digits, 3);
  assert(*digits == 123);
  int* tickets = zeros<int>(300);
  ticket<<<300, 64>>>(zeros<float>(300 * 64), zeros<float>(300 * 64), zeros<int>(1), tickets);
  for (int block = 100; block < 300; ++block) assert(tickets[block] == block - 100);
}
