// A templated shared-memory matrix product, launched through a function pointer on a 2-D grid.
// expect-kernel matmul: reps=1 iterations=4096 flops=524288 by_rep.read=65536 by_rep.written=32768
#include <cuda_runtime.h>

template <class T, int Tile>
__global__ void __launch_bounds__(Tile* Tile) matmul(const T* a, const T* b, T* c, int n) {
  __shared__ T left[Tile][Tile], right[Tile][Tile];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * Tile + ty, col = blockIdx.x * Tile + tx;
  T sum = 0;
  for (int k0 = 0; k0 < n; k0 += Tile) {
    left[ty][tx] = a[row * n + k0 + tx];  // expect: hits=16384 fp64.load=16384 fp64.store=16384
    right[ty][tx] = b[(k0 + ty) * n + col];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Tile; ++k)
      sum += left[ty][k] * right[k][tx];  // expect: hits=262144 fp64.mult=262144 fp64.add=262144 fp64.load=524288
    __syncthreads();
  }
  c[row * n + col] = sum;  // expect: hits=4096 fp64.store=4096
}

int main() {
  const int n = 64;
  double *a, *b, *c;
  for (double** matrix : {&a, &b, &c}) cudaMallocManaged(matrix, n * n * sizeof(double));
  for (int k = 0; k < n * n; ++k) a[k] = k / n, b[k] = k % n;
  auto* kernel = matmul<double, 16>;
  kernel<<<dim3(4, 4), dim3(16, 16)>>>(a, b, c, n);
  return cudaDeviceSynchronize() == cudaSuccess && c[17 * n + 33] == 17.0 * 33 * n ? 0 : 1;
}
