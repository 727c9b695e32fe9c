// Reading an array in a random order.
#include "driver.h"

// opcount: kernel gather
[[gnu::noinline]] void gather(double* out, const double* in, const int* order, long n) {
  for (long i = 0; i < n; ++i) out[i] = in[order[i]];
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 150});
  std::vector<double> in = noise<double>(size.elements), out(size.elements);
  std::vector<int> order;
  order.reserve(size.elements);
  for (const double value : in) order.push_back(static_cast<int>(value * size.elements));
  for (long rep = 0; rep < size.reps; ++rep) {
    in[rep % size.elements] += 1;
    gather(out.data(), in.data(), order.data(), size.elements);
  }
  print_result(size, out);
}
