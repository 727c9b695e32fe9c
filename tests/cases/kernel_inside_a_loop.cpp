// The header of a loop is no part of a kernel in its body, however a trip ends.
// expect-kernel whole_body: only reps=6 fp64.add=6
// expect-kernel continuing: only reps=6 int32.eq=6 fp64.mult=5
// expect-kernel continuing_body: only reps=5 int32.eq=5 int32.gt=4 fp64.sub=3
#include <cstdio>

int main() {
  double x = 1;
  for (int i = 0; i < 6; ++i)  // expect: int32.lt=7 int32.preinc=6
  // opcount: kernel whole_body
  {
    x += 1;
  }
  for (int i = 0; i < 9; ++i) {  // expect: int32.lt=7 int32.preinc=6
    if (i == 6) break;
    // opcount: kernel continuing
    {
      if (i == 2) continue;
      goto scale;
    scale:
      x *= 2;
    }
  }
  for (int i = 0; i < 9; ++i)  // expect: int32.lt=5 int32.preinc=4
  // opcount: kernel continuing_body
  {
    if (i == 1) continue;
    if (i > 3) break;
    x -= 1;
  }
  std::printf("%g\n", x);
}
