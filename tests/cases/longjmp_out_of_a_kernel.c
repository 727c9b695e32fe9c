// expect-kernel attempt: reps=3 launches=3 iterations=12 fp64.add=12 fp64.mult=0 by_rep.written=96
// expect-kernel recovers: reps=1 launches=1 fp64.sub=8
#include <setjmp.h>
#include <stdio.h>

jmp_buf on_error;
double a[8];

static void check(int i) {
  if (i == 3) longjmp(on_error, 1);
}

// opcount: kernel attempt
static void attempt(void) {
  for (int i = 0; i < 8; ++i) {
    a[i] += 1;
    check(i);
  }
}

// opcount: kernel recovers
static void recovers(void) {
  if (!setjmp(on_error)) check(3);
  for (int i = 0; i < 8; ++i) a[i] -= 1;
}

int main(void) {
  for (volatile int round = 0; round < 3; ++round) {
    if (setjmp(on_error) == 0) attempt();  // expect: int32.eq=3
    a[7] *= 2;                             // expect: hits=3
  }
  recovers();
  printf("%g\n", a[0]);
}
