// The program that runs against mock_runtime.cpp. Its argument names what it does besides its two launches.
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

#ifndef __CUDA_ARCH__
#include <cstring>

int main(int, char** argv) {
  const auto does = [&](const char* what) { return argv[1] && std::strcmp(argv[1], what) == 0; };
  const int n = 40000;
  double *x, *y;
  int* bins;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMalloc(&x, n * sizeof(double)), cudaMalloc(&y, n * sizeof(double)), cudaMalloc(&bins, 3 * sizeof(int));
  cudaMemset(x, 0, n * sizeof(double)), cudaMemset(y, 0, n * sizeof(double));
#ifdef WITH_GRAPHS
  if (does("graph")) cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
#endif
  // opcount: kernel both
  {
    axpy<<<160, 256, 0, stream>>>(x, y, n);
    if (does("devices")) cudaSetDevice(1);
    if (does("reset")) cudaDeviceReset();
    histogram<<<1, does("failure") ? 2000 : 32, 0, stream>>>(y, bins);
  }
#ifdef WITH_GRAPHS
  if (does("graph")) {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&runnable, graph);
    for (int rep = 0; rep < 2; ++rep) cudaGraphLaunch(runnable, stream);
  }
#endif
  return cudaGetLastError();
}
#endif
