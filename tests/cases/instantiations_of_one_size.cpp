// Only their names tell these types apart.
#include <complex>
#include <cstdio>

namespace {
template <class T>
struct Dual {
  T value, slope;
  Dual operator*(Dual other) const { return {value * other.value, value * other.slope + slope * other.value}; }
};
}  // namespace

template <class Iterator>
void square(Iterator first, int n) {
  for (int i = 0; i < n; ++i)
    first[i] = first[i] * first[i];  // expect: fp64.mult=12 fp64.store=6 record.store=2 uncounted=0
}

std::complex<double> waves[3] = {{1, 2}};
Dual<double> duals[2] = {{3, 1}};
float plain[1] = {2};

int main() {
  square(waves, 3);
  square(duals, 2);
  square(plain, 1);
  std::printf("%g %g %g\n", waves[0].imag(), duals[0].slope, plain[0]);
}
