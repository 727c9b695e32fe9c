#pragma once

#ifdef __CUDA_ARCH__
#define SIDE 2
#define ON_DEVICE
#else
#define SIDE 1
#endif
#define HOST_DEVICE __host__ __device__
#define KERNEL __global__ void

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
__device__ inline int newer() { return 7; }
#endif

HOST_DEVICE inline double blend(double a, double b) {
#ifdef __CUDA_ARCH__
  const double mixed = fma(a, b, 1.0);  // expect: hits=8 fp64.fma=8
#else
  const double mixed = a * b - 1.0;  // expect: hits=1 fp64.mult=1 fp64.sub=1
#endif
  return mixed + 0.5;  // expect: hits=9 fp64.add=9
}

template <class Body>
KERNEL for_each(int n, Body body) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) body(i);
}

namespace fill {
KERNEL with(double* data, double value);
}
