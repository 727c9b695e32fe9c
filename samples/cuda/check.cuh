// What the CUDA samples share: copies to and from the device that stop at the first error.
#pragma once
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy = nullptr;
  check(cudaMalloc(&copy, values.size() * sizeof(T)));
  check(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return copy;
}

template <class T>
void copy_back(std::vector<T>& values, const T* copy) {
  check(cudaGetLastError());
  check(cudaMemcpy(values.data(), copy, values.size() * sizeof(T), cudaMemcpyDeviceToHost));
}
