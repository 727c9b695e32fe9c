// Streaming in single precision.
#include "driver.h"

// opcount: kernel saxpy
[[gnu::noinline]] void saxpy(float* y, const float* x, float a, int n) {
  for (int i = 0; i < n; ++i) y[i] += a * x[i];
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 1500});
  const std::vector<float> x = noise<float>(size.elements);
  std::vector<float> y(size.elements);
  for (long rep = 0; rep < size.reps; ++rep) saxpy(y.data(), x.data(), 0.5F, static_cast<int>(size.elements));
  print_result(size, y);
}
