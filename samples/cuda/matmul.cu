// C = A * B, in tiles that pass through shared memory.  Usage: matmul [N], with N a multiple of 16
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "check.cuh"

constexpr int tile = 16;

__global__ void matmul(const double* a, const double* b, double* c, int n) {
  __shared__ double left[tile][tile], right[tile][tile];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * tile + ty, column = blockIdx.x * tile + tx;
  double sum = 0;
  for (int first = 0; first < n; first += tile) {
    left[ty][tx] = a[row * n + first + tx];
    right[ty][tx] = b[(first + ty) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile; ++k) sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::strtol(argv[1], nullptr, 10) / tile * tile : 512;
  std::vector<double> a(n * n, 2.0), b(n * n, 3.0), c(n * n);
  double* const product = on_device(c);
  matmul<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(on_device(a), on_device(b), product, n);
  copy_back(c, product);
  std::printf("c[n - 1][n - 1] = %g\n", c.back());
  return c.back() == 6.0 * n ? 0 : 1;
}
