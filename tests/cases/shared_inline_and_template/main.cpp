// An inline function and a template, shared by two units, are summed over both.
#include <cstdio>

#include "maths/blend.h"
#include "maths/../maths/blend.h"

double smooth(const double* x, int n);

int main() {
  const double wide[5] = {1, 2, 4, 8, 16};
  const float narrow[3] = {1, 2, 3};
  double mixed = 0.0;
  for (int i = 0; i < 3; ++i) mixed = blend(mixed, wide[i]);  // expect: fp64.load=3 flops=0
  double smoothed = smooth(wide, 5);
  std::printf("%.4f %.4f %g %g %d\n", mixed, smoothed, total(narrow, 3), total(wide, 2), blend_calls());
}
// expect-total: flops=32
