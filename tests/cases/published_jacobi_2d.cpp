// Five-point smoothing, back and forth between two grids. The kernel's figures are those published
// for Polybench_JACOBI_2D of the RAJA Performance Suite: 1000 x 1000 interior points, 40 steps.
// expect-kernel jacobi: reps=1 launches=80 iterations=80000000 flops=400000000
// expect-kernel jacobi: fp64.add=320000000 fp64.mult=80000000 fp64.load=400000000 fp64.store=80000000 fp64.assign=80000000
// expect-kernel jacobi: int64.add=640000000 int64.sub=160000001 int64.mult=480000000 int64.preinc=80080040 int64.lt=80160121
// expect-kernel jacobi: ptr.add=480000000 ptr.bit_lsh=480000000
// expect-kernel jacobi: by_launch.read=642560000 by_launch.written=640000000 by_launch.touched=1282560000
// expect-kernel jacobi: by_rep.read=16064000 by_rep.written=16000000 by_rep.touched=16064000
// expect-total: allocations.count=4 allocations.bytes=32128128
#include <cstdint>
#include <cstdio>
#include <vector>

using Index = std::int64_t;

#define SMOOTH(to, from)                                                                    \
  to[row * n + col] = 0.2 * (from[(row - 1) * n + col] + from[row * n + col - 1] +          \
                             from[row * n + col] + from[row * n + col + 1] + from[(row + 1) * n + col])

// opcount: kernel jacobi
void jacobi(double* even, double* odd, Index n, Index steps) {
  const Index last = n - 1;
  for (Index step = 0; step < steps; ++step) {
    for (Index row = 1; row < last; ++row)
      for (Index col = 1; col < last; ++col)  // expect: hits=40000 int64.preinc=40000000 int64.lt=40040000
        SMOOTH(odd, even);  // expect: hits=40000000 flops=200000000 bytes_loaded=1600000000 bytes_stored=320000000
    for (Index row = 1; row < last; ++row)
      for (Index col = 1; col < last; ++col)
        SMOOTH(even, odd);
  }
}

int main() {
  const Index n = 1002;
  std::vector<double> ramp(n * n), flat(n * n, 1.0);
  for (Index k = 0; k < n * n; ++k) ramp[k] = k % 17;
  std::vector<double> even = ramp, odd = flat;
  jacobi(even.data(), odd.data(), n, 40);
  std::printf("%.17g\n", even[n * n / 2 + 3]);
}
