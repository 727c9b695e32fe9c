// Counting values into bins: a scatter.
#include "driver.h"

constexpr int bin_count = 4096;

// opcount: kernel histogram
[[gnu::noinline]] void histogram(long* bins, const double* values, long n) {
  for (long i = 0; i < n; ++i) ++bins[static_cast<int>(values[i] * bin_count)];
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 400});
  const std::vector<double> values = noise<double>(size.elements);
  std::vector<long> bins(bin_count);
  for (long rep = 0; rep < size.reps; ++rep) histogram(bins.data(), values.data(), size.elements);
  print_result(size, bins);
}
