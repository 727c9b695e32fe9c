// case: flags=-std=c++17
// What Clang's AST does not show as plain loads and conversions is counted or listed all the same.
#include <complex>
#include <cstddef>
#include <cstdio>
#include <vector>

using Doubles = double __attribute__((vector_size(16)));
using Floats = float __attribute__((vector_size(8)));
struct Limits {
  static const int most = 5;
};

int main(int argc, char**) {
  Doubles v[2] = {{1, 2}, {3, 4}};
  v[0] = __builtin_shufflevector(v[0], v[1], 0, 2);  // expect: fp64.load=4 fp64.store=2
  const Floats narrow = __builtin_convertvector(v[0], Floats);  // expect: fp64.load=2 fp32.convert=2
  std::complex<float> small[1] = {{1, 2}};
  std::complex<double> wide[1];
  wide[0] = small[0];  // expect: fp64.convert=2 fp32.load=2 fp64.store=2
  wide[0] *= small[0];  // expect: fp64.convert=2 fp64.mult=4
  int numbers[3] = {2, 3};
  __builtin_mul_overflow(numbers[0], numbers[1], &numbers[2]);  // expect: uncounted=1
  std::byte bytes[1] = {};
  bytes[0] |= std::byte{1};  // expect: uncounted=1
  std::vector<int> copy;
  copy.assign(numbers, numbers + 3);  // expect: uncounted=1
  int scaled = argc;
  scaled *= Limits::most;  // expect: int32.mult=1
  std::printf("%g %g %d %d\n", narrow[1], wide[0].real(), copy[2] + scaled, static_cast<int>(bytes[0]));
}
