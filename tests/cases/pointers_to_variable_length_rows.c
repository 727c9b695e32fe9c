// `typeof` evaluates an operand of such a type, so a probe must not repeat one that has an effect.
#include <stdio.h>

static void relax(int m, double (*grids[2])[m]) {
  int level = 0;
  grids[level][1][0] = 1;    // expect: ptr.load=1 fp64.store=1 uncounted=0
  grids[level++][1][1] = 2;  // expect: ptr.load=1 fp64.store=1 int32.postinc=1
  printf("%d\n", level);
}

int main(void) {
  double coarse[2][2] = {{0}}, fine[2][2] = {{0}};
  double(*grids[2])[2] = {coarse, fine};
  relax(2, grids);
  printf("%g %g\n", coarse[1][1], fine[1][1]);
}
