// The lengths of a mesh's edges, through a grid-stride iterator and an extended lambda.
// Usage: elements [N].  nvcc needs --extended-lambda.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "check.cuh"

/// The elements that fall to the calling thread.
struct OwnElements {
  struct Iterator {
    int element, stride;

    __device__ int operator*() const { return element; }
    __device__ void operator++() { element += stride; }
    __device__ bool operator!=(const Iterator& end) const { return element < end.element; }
  };

  int count;

  __device__ Iterator begin() const {
    return {static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
            static_cast<int>(gridDim.x * blockDim.x)};
  }
  __device__ Iterator end() const { return {count, 0}; }
};

template <class Body>
__global__ void for_each_element(int count, Body body) {
  for (const int element : OwnElements{count}) body(element);
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000000;
  std::vector<double2> nodes(n + 1);
  std::vector<int2> edges(n);
  std::vector<double> lengths(n);
  for (int i = 0; i <= n; ++i) nodes[i] = make_double2(3.0 * i, 4.0 * i);
  for (int i = 0; i < n; ++i) edges[i] = make_int2(i, i + 1);

  const double2* const node = on_device(nodes);
  const int2* const edge = on_device(edges);
  double* const length = on_device(lengths);
  for_each_element<<<128, 256>>>(n, [=] __device__(int element) {
    const int2 ends = edge[element];
    const double dx = node[ends.y].x - node[ends.x].x, dy = node[ends.y].y - node[ends.x].y;
    length[element] = sqrt(dx * dx + dy * dy);
  });
  copy_back(lengths, length);
  std::printf("length[n - 1] = %g\n", lengths.back());
  return lengths.back() == 5.0 ? 0 : 1;
}
