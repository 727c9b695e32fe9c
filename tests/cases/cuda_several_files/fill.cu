#include "side.cuh"

namespace fill {
KERNEL with(double* data, double value) {
#if __CUDA_ARCH__ >= 700
  data[threadIdx.x] = value + newer();  // expect: hits=16 fp64.add=16
#else
  data[threadIdx.x] = value;
#endif
}
}  // namespace fill
