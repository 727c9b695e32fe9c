// Expressions that Clang's tree holds several times, or only inside a type.
#include <math.h>
#include <stdio.h>

struct Grid { int n; double* cells; };
struct Pair { double first, second; };

// opcount: kernel column
void column(struct Grid* grid) {
  for (int i = 0; i < 4; ++i)
    ((double (*)[grid->n + 1])grid->cells)[i][0] += 1;  // expect: int32.load=4 int32.add=4 flops=4
}
// expect-kernel column: by_rep.read=32 by_rep.written=32

int main(int argc, char** argv) {
  static double cells[16];
  column(&(struct Grid){3, cells});

  const double x = argc;
  double filled[8] = {[0 ... 6] = x * 2, x + 1};             // expect: fp64.mult=1 fp64.add=1
  struct Pair pairs[3] = {[0 ... 2] = {x / 2, x - 1}};       // expect: fp64.div=1 fp64.sub=1
  double loaded[4] = {[0 ... 3] = argc > 0 ? cells[4] : 0};  // expect: hits=1
  double least = fmax(-INFINITY, x) + 2 * HUGE_VAL;          // expect: only fp64.max=1 fp64.add=1 fp64.copy=1
  printf("%g %g %g %g\n", filled[6], pairs[2].first, loaded[3], least);
}
