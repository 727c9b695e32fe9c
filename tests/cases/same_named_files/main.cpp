// Two folders hold files of the same names, with static functions of the same names.
#include <cstdio>

#include "fluid/model.h"
#include "solid/model.h"

int main() {
  double x = 1.0;
  for (int i = 0; i < 3; ++i) x = fluid::advance(x, 2) + solid::advance(x, 5);  // expect: fp64.add=3
  std::printf("%.6f %.6f\n", fluid::limit(x), solid::limit(x));
}
