// A guarded element-wise kernel, launched twice; 24 of its 1024 threads do no work.
// expect-kernel axpy: reps=2 launches=2 iterations=2048 flops=4000 by_rep.read=16000 by_rep.written=8000 by_rep.touched=16000
#include <cuda_runtime.h>
#include <vector>

__global__ void axpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;  // expect: hits=2048 int32.mult=2048 int32.add=2048
  if (i < n)                                            // expect: hits=2048 int32.lt=2048
    y[i] += a * x[i];                                   // expect: hits=2000 fp32.mult=2000 fp32.add=2000 fp32.load=4000 fp32.store=2000
}

int main() {
  const int n = 1000;
  std::vector<float> host(n, 1.0f);
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  cudaMemcpy(x, host.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(y, 0, n * sizeof(float));
  for (int rep = 0; rep < 2; ++rep) axpy<<<4, 256>>>(3.0f, x, y, n);
  cudaMemcpy(host.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(x), cudaFree(y);
  return cudaGetLastError() == cudaSuccess && host[n - 1] == 6.0f ? 0 : 1;
}
