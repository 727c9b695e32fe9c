// y += a * x, one thread an element.  Usage: axpy [N]
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "check.cuh"

__global__ void axpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000000;
  std::vector<float> host(n, 1.0f);
  float *x = on_device(host), *y = on_device(host);
  axpy<<<(n + 255) / 256, 256>>>(2.0f, x, y, n);
  copy_back(host, y);
  std::printf("y[n - 1] = %g\n", host.back());
  return host.back() == 3.0f ? 0 : 1;
}
