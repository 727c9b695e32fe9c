// Kernels in other files and behind pointers and macros, extended lambdas, and code that differs by side.
// expect-kernel fill::with: reps=3 launches=3 iterations=24 by_rep.written=192
// expect-kernel for_each: reps=2 iterations=8 flops=32 by_rep.read=128
// expect-function blend: calls=9
// expect-total: uncounted=0
#include "side.cuh"

#define LAUNCH(kernel, threads, ...) kernel<<<1, threads>>>(__VA_ARGS__)

HOST_DEVICE int side() { return SIDE; }  // expect: hits=9

int main() {
  double* data;
  cudaMallocManaged(&data, 8 * sizeof(double));
  void (*kernels[])(double*, double) = {nullptr, fill::with};
  const float start = data != nullptr;
  kernels[1]<<<1, 8>>>(data, start);  // expect: hits=1 ptr.load=1
  double value = 0;
  void* arguments[] = {&data, &value};
  const void* const untyped = (const void*)&fill::with;
  cudaLaunchKernel(untyped, 1, 8, arguments);
  LAUNCH(::fill::with, 8, data, 3);
  for_each<<<2, 2>>>(8, [=] __device__(int i) { data[i] = blend(data[i], side()); });
  const auto shift = [=] HOST_DEVICE(int i) {
#ifdef ON_DEVICE
    data[i] += 100;  // expect: hits=8
#else
    data[i] = 0;  // expect: hits=1
#endif
  };
  for_each<decltype(shift)>
      <<<1, 4, 0, 0>>>(8, shift);
  cudaDeviceSynchronize();
  shift(0);
  return !(data[0] == 0 && data[7] == 121.5 && blend(2, side()) == 1.5 && __LINE__ == 35);
}
