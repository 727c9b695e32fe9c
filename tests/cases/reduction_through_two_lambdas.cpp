// A tiled transpose as two lambdas under one policy-driven nest, in the manner of RAJA::kernel_param.
// Both lambdas receive the thread-local reduction value; only the first uses it.
// case: flags=-std=c++17,-fopenmp env=OMP_NUM_THREADS=2
// expect-kernel transpose: reps=1 launches=1 by_rep.read=32768 by_rep.written=32768 by_rep.touched=65536
#include <cstdio>
#include <tuple>
#include <vector>

constexpr int tile = 8;
struct Tile { double cell[tile][tile]; };

template <class Body, class Params>
void sweep(int row0, int col0, Params& params, Body body) {
  for (int ty = 0; ty < tile; ++ty)
    for (int tx = 0; tx < tile; ++tx)
      std::apply([&](auto&... param) { body(row0 + ty, col0 + tx, ty, tx, param...); }, params);  // expect: hits=8192 int32.add=16384
}

template <class Sum, class... Bodies>
void tiled_kernel(int n, Sum* total, Bodies... bodies) {
#pragma omp parallel for
  for (int row0 = 0; row0 < n; row0 += tile) {
    std::tuple<Tile, Sum> params{};
    for (int col0 = 0; col0 < n; col0 += tile) (sweep(row0, col0, params, bodies), ...);
#pragma omp atomic
    *total += std::get<1>(params);  // expect: hits=8 fp64.atomic=8 fp64.add=8 fp64.store=0
  }
}

int main() {
  const int n = 64;
  std::vector<double> source(n * n, 0.5), target(n * n);
  const double* in = source.data();
  double* out = target.data();
  double total = 0;
  // opcount: kernel transpose
  tiled_kernel(
      n, &total,
      [=](int row, int col, int ty, int tx, Tile& scratch, double& partial) {
        const double value = in[row * n + col];  // expect: hits=4096 fp64.load=4096 fp64.copy=4096
        scratch.cell[ty][tx] = value;            // expect: fp64.store=4096
        partial += value;                        // expect: fp64.add=4096 fp64.load=4096 fp64.store=4096
      },
      [=](int row, int col, int ty, int tx, Tile& scratch, double&) {
        out[col * n + row] = scratch.cell[ty][tx];  // expect: hits=4096 flops=0 fp64.load=4096 fp64.store=4096
      });
  std::printf("%g %g\n", total, target[5]);
}
