// Most of these reps are not announced to the runtime. The figures are the same.
// expect-kernel scale: by_launch.read=228000 by_rep.written=192000
// expect-kernel scale: reps=3000 launches=4500 iterations=28500 fp64.mult=24000 fp64.add=4500 fp64.sub=0
// expect-kernel outer: reps=1 launches=1 iterations=1000 fp64.mult=8000 fp64.add=1500
#include <cstdio>

// opcount: kernel scale
void scale(double* a, bool shifts) {
  for (int i = 0; i < 8; ++i) a[i] *= 0.5;
  if (!shifts) return;
  for (int i = 0; i < 3; ++i) a[i] += 1;
}

int main() {
  static double a[8];
  for (int rep = 0; rep < 2000; ++rep) scale(a, rep % 2), a[0] -= 1;
  // opcount: kernel outer
  for (int rep = 0; rep < 1000; ++rep) scale(a, rep % 2);
  std::printf("%g\n", a[0]);
}
