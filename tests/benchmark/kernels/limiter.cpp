// The minmod slope limiter, whose branches follow the data.
#include <cmath>

#include "driver.h"

// opcount: kernel limiter
[[gnu::noinline]] void minmod(double* slope, const double* u, long n) {
  for (long i = 1; i < n - 1; ++i) {
    const double left = u[i] - u[i - 1], right = u[i + 1] - u[i];
    if (left * right <= 0) {
      slope[i] = 0;
    } else if (std::fabs(left) < std::fabs(right)) {
      slope[i] = left;
    } else {
      slope[i] = right;
    }
  }
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 250});
  std::vector<double> u = noise<double>(size.elements), slope(size.elements);
  for (long rep = 0; rep < size.reps; ++rep) {
    u[rep % size.elements] += 0.5;
    minmod(slope.data(), u.data(), size.elements);
  }
  print_result(size, slope);
}
