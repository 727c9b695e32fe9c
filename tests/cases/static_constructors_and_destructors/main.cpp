// Work before main starts and after it returns, in two units, is counted.
#include <cstdio>

#include "table.h"

static Table coarse(4);
static double midpoint = [] { return coarse.values[2] * 0.5; }();  // expect: fp64.mult=1 fp64.load=1

static Table& lazy() {
  static Table table(2);
  return table;
}

int main() {
  double sum = midpoint;
  for (int i = 0; i < 2; ++i) sum += lazy().values[i] + fine.values[i];  // expect: fp64.add=4 fp64.load=4
  std::printf("%.4f\n", sum);
}
// expect-total: flops=33
