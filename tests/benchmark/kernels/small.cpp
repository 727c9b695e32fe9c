// A short kernel that is called very often, so that the cost of a rep shows.
#include "driver.h"

// opcount: kernel small
[[gnu::noinline]] void axpy(double* y, const double* x, double a, long n) {
  for (long i = 0; i < n; ++i) y[i] += a * x[i];
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {500, 1000000});
  const std::vector<double> x = noise<double>(size.elements);
  std::vector<double> y(size.elements);
  for (long rep = 0; rep < size.reps; ++rep) axpy(y.data(), x.data(), 1e-3, size.elements);
  print_result(size, y);
}
