// A restrict-qualified pointer is loaded from memory, and a symbol is named by its address.
// expect-kernel scale: flops=4 by_rep.read=48 by_rep.written=32
#include <cuda_runtime.h>

struct View {
  double* __restrict__ data;
};
__constant__ double factors[2];

__global__ void scale(const View* view) {
  view->data[threadIdx.x] *= factors[1];  // expect: ptr.load=4 fp64.load=8 fp64.store=4
}

int main() {
  double values[4] = {1, 2, 3, 4};
  View view, *copy;
  cudaMalloc(&copy, sizeof view);
  cudaMalloc((void**)&view.data, sizeof values);
  cudaMemcpy(copy, &view, sizeof view, cudaMemcpyHostToDevice);
  cudaMemcpy(view.data, values, sizeof values, cudaMemcpyHostToDevice);
  const void* symbol = factors;
  cudaMemcpyToSymbol(symbol, values, sizeof factors);
  scale<<<1, 4>>>(copy);
  cudaMemcpy(values, view.data, sizeof values, cudaMemcpyDeviceToHost);
  return values[3] == 8 ? 0 : 1;
}
