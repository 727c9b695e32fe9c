// A matrix product by dot products, so that one operand is read down its columns.
#include <cmath>

#include "driver.h"

// opcount: kernel gemm
void gemm(double* c, const double* a, const double* b, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] += sum;
    }
  }
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {90000, 20});
  const long n = std::lround(std::sqrt(size.elements));
  const std::vector<double> a = noise<double>(n * n), b = noise<double>(n * n + 1);
  std::vector<double> c(n * n);
  for (long rep = 0; rep < size.reps; ++rep) gemm(c.data(), a.data(), b.data(), static_cast<int>(n));
  print_result(size, c);
}
