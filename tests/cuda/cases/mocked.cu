// The program that runs against mock_runtime.cpp. Its argument names what it does besides its launches.
__device__ double twice(double x) { return 2 * x; }

__global__ void axpy(const double* x, double* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  double local[1] = {1};
  const double* const one = local;
#if __CUDA_ARCH__ >= 500
  if (i < n) y[i] += twice(x[i]) * *one;
#endif
}

__global__ void histogram(const double* y, int* bins) { atomicAdd(&bins[threadIdx.x % 3], y[threadIdx.x] > 0); }

struct Particle {
  float position[3];
  short kind;
  char flag;
  __device__ float radius() const { return position[0] * position[0] + position[1] * position[1]; }
};
template <class T>
__device__ T square(T x) { return x * x; }
__device__ float pull(const Particle& p) { return square(p.radius()) + square(3 + p.kind); }
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n / 2); }
__device__ int find(const Particle* all, int n, int from) {
  for (int at = from; at < n; at += 7) {
    for (int axis = 0; axis < 3; ++axis)
      if (at % 5 == axis + 2) return at + all[at].flag;
    if (at % 11 == 0) goto missing;
  }
missing:
  return -1;
}

// Loops with every way out, callees with and without a probe, and accesses of every width.
__global__ void walk(Particle* all, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    if (i % 3 == 0) continue;
    int step = 0;
    while (true) {
      out[i] += step % 2 ? pull(all[i]) : twice(step);
      if (++step > i % 4) break;
    }
    if (i % 64 == 1) all[i] = all[i - 1];
    if (find(all, n, i) > n - 20 && depth(i) > 1) return;
  }
}

#ifndef __CUDA_ARCH__
#include <cstdio>
#include <cstring>
extern "C" __attribute__((weak)) int mock_waits();
extern "C" __attribute__((weak)) int mock_copies();

int main(int, char** argv) {
  const auto does = [&](const char* what) { return argv[1] && std::strcmp(argv[1], what) == 0; };
  const int n = 40000;
  double *x, *y;
  int* bins;
  Particle* particles;
  cudaStream_t stream, other;
  cudaStreamCreate(&stream), cudaStreamCreate(&other);
  cudaMalloc(&x, n * sizeof(double)), cudaMalloc(&y, n * sizeof(double));
  cudaMallocFromPoolAsync(&bins, 3 * sizeof(int), nullptr, stream);
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(500, 100, 13));
  particles = static_cast<Particle*>(volume.ptr);
  cudaMemset(x, 0, n * sizeof(double)), cudaMemset(y, 0, n * sizeof(double));
  cudaMemset(particles, 0, n * sizeof(Particle));
  if (does("graph")) cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  // opcount: kernel both
  {
    axpy<<<160, 256, 0, stream>>>(x, y, n);
    if (does("devices")) cudaSetDevice(1);
    if (does("reset")) cudaDeviceReset();
    histogram<<<1, does("failure") ? 1024 : 32, 0, stream>>>(y, bins);
  }
  if (does("graph")) {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&runnable, graph);
    for (int rep = 0; rep < 2; ++rep) cudaGraphLaunch(runnable, stream);
  }
  const int waits = mock_waits ? mock_waits() : 0, copies = mock_copies ? mock_copies() : 0;
  for (int rep = 0; rep < 3; ++rep) {
    walk<<<3 + rep, 64, 0, stream>>>(particles, reinterpret_cast<float*>(x), n);
    if (does("overlap")) axpy<<<160, 256, 0, other>>>(x, y, n);
  }
  if (mock_waits) std::printf("%d waits, %d copies\n", mock_waits() - waits, mock_copies() - copies);
  return cudaGetLastError() != cudaSuccess;
}
#endif
