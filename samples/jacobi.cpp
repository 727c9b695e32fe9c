// Jacobi relaxation of Laplace's equation on a square plate with one hot edge: a five-point stencil
// inside a time loop. REPS is the number of time steps.
// Usage: jacobi [ELEMENTS [REPS]]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <utility>
#include <vector>

// Both grids are n x n, boundary included. Returns the one that holds the last step.
// opcount: kernel jacobi
const double* relax(double* current, double* next, long n, long steps) {
  for (long step = 0; step < steps; ++step) {
    for (long i = 1; i < n - 1; ++i) {
      for (long j = 1; j < n - 1; ++j) {
        next[i * n + j] = 0.25 * (current[(i - 1) * n + j] + current[(i + 1) * n + j] +
                                  current[i * n + j - 1] + current[i * n + j + 1]);
      }
    }
    std::swap(current, next);
  }
  return current;
}

int main(int argc, char** argv) {
  const long elements = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000000;
  const long steps = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 550;
  if (elements < 1 || steps < 1) {
    std::fprintf(stderr, "usage: %s [ELEMENTS [REPS]], both positive\n", argv[0]);
    return 2;
  }

  const long interior = std::lround(std::sqrt(elements));
  const long n = interior + 2;
  std::vector<double> first(n * n, 20.0);
  for (long j = 0; j < n; ++j) first[j] = 100.0;
  std::vector<double> second = first;

  const double* plate = relax(first.data(), second.data(), n, steps);

  const double checksum = std::accumulate(plate, plate + n * n, 0.0);
  std::printf("jacobi: elements=%ld reps=%ld checksum=%.17g\n", interior * interior, steps, checksum);
}
