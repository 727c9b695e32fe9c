// A seven-point stencil on a cube.
#include <cmath>

#include "driver.h"

// opcount: kernel stencil_3d
void diffuse(double* out, const double* in, long n) {
  for (long k = 1; k < n - 1; ++k) {
    for (long j = 1; j < n - 1; ++j) {
      for (long i = 1; i < n - 1; ++i) {
        const long at = (k * n + j) * n + i;
        out[at] = 0.4 * in[at] +
                  0.1 * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n]);
      }
    }
  }
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {2000000, 150});
  const long n = std::lround(std::cbrt(size.elements));
  std::vector<double> in = noise<double>(n * n * n), out = in;
  for (long rep = 0; rep < size.reps; ++rep) {
    diffuse(out.data(), in.data(), n);
    in.swap(out);
  }
  print_result(size, in);
}
