// Each request for a heap block counts, and each rep's footprint stands alone when blocks are reused.
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Cell { double heat, flux; };

// opcount: kernel ramp
static double ramp(double* x, int n) {
  for (int i = 0; i < n; ++i) x[i] = i * 0.5;
  return x[n - 1];
}

int main() {
  double sum = 0.0;
  for (int round = 0; round < 3; ++round) {
    double* block = static_cast<double*>(std::malloc(100 * sizeof(double)));
    sum += ramp(block, 100);
    std::free(block);
  }
  double* zeroed = static_cast<double*>(std::calloc(25, sizeof(double)));
  double* array = new double[40];
  Cell* cell = new Cell{1.0, 2.0};
  std::vector<double> vector(60);
  sum += ramp(zeroed, 25) + ramp(array, 40) + ramp(vector.data(), 60) + cell->flux;
  std::free(zeroed);
  delete[] array;
  delete cell;
  std::printf("%.1f\n", sum);
}
// expect-total: allocations.count=7 allocations.bytes=3416
// expect-kernel ramp: reps=6 launches=6 iterations=425 by_launch.written=3400 by_launch.read=0
// expect-kernel ramp: by_rep.written=3400 by_rep.read=48 by_rep.touched=3400
