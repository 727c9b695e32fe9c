// The loops of a short kernel's callees are launches, or parts of one, in the reps that are not announced too.
// expect-kernel twice: reps=1000 launches=2000 iterations=12000 fp64.mult=12000 by_launch.read=96000 by_rep.read=64000
// expect-kernel rows: reps=1000 launches=1000 iterations=2000 fp64.add=8000 by_launch.read=64000 by_rep.written=64000
// expect-kernel both: reps=1000 launches=2000 iterations=5000 fp64.sub=9000 by_launch.read=72000 by_rep.read=48000
// expect-kernel steps: reps=1000 launches=3000 iterations=12000 fp64.mult=12000 by_launch.read=96000 by_rep.read=32000
// expect-kernel repeats: reps=1000 launches=2000 iterations=8000 fp64.mult=8000 by_launch.read=64000
// expect-kernel lambda: reps=1000 launches=1000 iterations=5000 fp64.div=5000 by_launch.written=40000
#include <cstdio>

void scale(double* a, int n) {
  for (int i = 0; i < n; ++i) a[i] *= 0.5;
}
static void shift(double* a, int n) {
  for (int i = 0; i < n; ++i) a[i] += 1;
}
inline void lower(double* a, int n) {
  for (int i = 0; i < n; ++i) a[i] -= 1;
}
template <class F>
void forall(int n, F f) {
  for (int i = 0; i < n; ++i) f(i);
}

int main() {
  static double a[8];
  for (int rep = 0; rep < 1000; ++rep) {
    // opcount: kernel twice
    scale(a, 8), scale(a, 4);
    // opcount: kernel rows
    for (int row = 0; row < 2; ++row) shift(a + 4 * row, 4);
    // opcount: kernel both
    {
      lower(a, 3);
      for (int row = 0; row < 2; ++row) lower(a + 3 * row, 3);
    }
    // opcount: kernel steps
    // opcount: steps
    for (int step = 0; step < 3; ++step) scale(a + step / 3, 4);
    // opcount: kernel repeats
    for (int again = 0; again < 2; ++again) scale(a, 4);
    // opcount: kernel lambda
    forall(5, [](int i) { a[i] /= 2; });
    scale(a, 2);
  }
  std::printf("%g\n", a[0]);
}
