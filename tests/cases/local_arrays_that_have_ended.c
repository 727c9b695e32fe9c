// Scratch memory counts nothing, though an array of an earlier rep or of an abandoned call lay there.
// expect-kernel again: reps=3 by_launch.written=0 by_rep.written=24
// expect-kernel after_jump: by_launch.written=0 by_rep.written=8
#include <setjmp.h>

jmp_buf target;
double out[3];

void fill(double* x, int n) {
  for (int i = 0; i < n; ++i) x[i] = i;
}
void (*volatile fill_unseen)(double*, int) = fill;

__attribute__((noinline)) void fail(void) {
  double abandoned[500];
  fill_unseen(abandoned, 500);
  longjmp(target, 1);
}

// opcount: kernel after_jump
__attribute__((noinline)) void after_jump(void) {
  struct {
    double values[100];
  } scratch;
  fill_unseen(scratch.values, 100);
  out[0] = scratch.values[1];
}

int main(int argc, char** argv) {
  for (int rep = 0; rep < 3; ++rep) {
    // opcount: kernel again
    switch (argc) {
      case 1:;
        double scratch[100];
        fill_unseen(scratch, 100);
        out[rep] = scratch[rep];
        break;
      default: break;
    }
  }
  if (!setjmp(target)) fail();
  after_jump();
}
