// Static and dynamic shared memory are loads and stores but no footprint, also through a pointer.
// expect-kernel block_sums: reps=1 launches=1 iterations=256 barriers=1792 by_rep.read=1024 by_rep.written=16
// expect-kernel reverse: reps=3 iterations=96 by_rep.touched=768 by_launch.read=768
// expect-kernel old_style_sum: by_rep.read=256 by_rep.written=4
// expect-kernel steps: reps=1 launches=3 iterations=96 by_rep.touched=256 by_launch.touched=768
// expect-total: allocations.count=4 allocations.bytes=1552 uncounted=0
#include <cuda_runtime.h>

__device__ void fold(float* values, unsigned rank, unsigned half) {
  if (rank < half) values[rank] += values[rank + half];  // expect: fp32.add=252 fp32.load=504 fp32.store=252
}

__global__ void block_sums(const float* in, float* out) {
  __shared__ float partial[64];
  partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();  // expect: hits=256 barriers=256
  for (unsigned half = 32; half > 0; half /= 2) {
    fold(partial, threadIdx.x, half);
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

template <class T>
__global__ void reverse(T* data, const int* unused) {
  extern __shared__ __align__(16) unsigned char bytes[];
  T* const tile = reinterpret_cast<T*>(bytes);
  T local[2] = {data[threadIdx.x], 0};
  const T* mine = local;
  tile[threadIdx.x] = *mine;
  if (__syncthreads_or(unused != nullptr)) return;
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

// It counts on the lanes of a warp keeping in step.
__global__ void old_style_sum(int* data) {
  __shared__ int storage[64];
  volatile int* const s = storage;
  const int t = threadIdx.x;
  s[t] = data[t];
  __syncthreads();
  if (t >= 32) return;
  for (int half = 32; half > 0; half /= 2) s[t] += s[t + half];
  if (t == 0) data[0] = s[0];
}

int main() {
  float *in, *out;
  double* row;
  int* numbers;
  cudaMallocManaged(&in, 256 * sizeof(float));
  cudaMallocManaged(&out, 4 * sizeof(float));
  cudaMallocManaged(&row, 32 * sizeof(double));
  cudaMallocManaged(&numbers, 64 * sizeof(int));
  for (int i = 0; i < 256; ++i) in[i] = i, row[i % 32] = i % 32, numbers[i % 64] = i % 64;
  block_sums<<<4, 64>>>(in, out);
  // opcount: kernel steps
  for (int step = 0; step < 3; ++step) reverse<<<1, 32, 32 * sizeof(double)>>>(row, NULL);
  old_style_sum<<<1, 64>>>(numbers);
  cudaDeviceSynchronize();
  return !(out[1] == 64 * 64 + 2016 && row[0] == 31 && numbers[0] == 2016);
}
