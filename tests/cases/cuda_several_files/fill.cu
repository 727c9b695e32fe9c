#include "side.cuh"

namespace fill {
KERNEL with(double* data, double value) {
#if __CUDA_ARCH__ >= 700
  data[threadIdx.x] = value + newer();  // expect: hits=24 fp64.add=24
#else
  data[threadIdx.x] = value;
#endif
}
}  // namespace fill
