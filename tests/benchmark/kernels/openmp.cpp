// A three-point stencil on two OpenMP threads.
#include "driver.h"

// opcount: kernel openmp
void smooth(double* out, const double* in, long n) {
#pragma omp parallel for num_threads(2)
  for (long i = 1; i < n - 1; ++i) out[i] = 0.5 * in[i] + 0.25 * (in[i - 1] + in[i + 1]);
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {2000000, 400});
  std::vector<double> in = noise<double>(size.elements), out = in;
  for (long rep = 0; rep < size.reps; ++rep) {
    smooth(out.data(), in.data(), size.elements);
    in.swap(out);
  }
  print_result(size, in);
}
