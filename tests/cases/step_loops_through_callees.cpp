// A time loop is recognised when its sweeps are in functions; a macro's do-while is no loop.
#include <cstdio>

#define CHECKED(call) do { if (!(call)) std::puts("failed"); } while (0)

static double even[40], odd[40];

static bool sweep(double* to, const double* from) {
  for (int i = 1; i < 39; ++i) to[i] = from[i - 1] + from[i + 1];
  return true;
}
static bool both() { return sweep(odd, even) && sweep(even, odd); }
static double halved(double x) { return x * 0.5; }

int main() {
  even[20] = 1.0;
  // opcount: kernel stepped
  for (int t = 0; t < 5; ++t) CHECKED(both());
  double x = 1024.0;
  // opcount: kernel repeated
  for (int k = 0; k < 6; ++k) x = halved(x);
  std::printf("%g %g\n", even[20], x);
}
// expect-kernel stepped: reps=1 launches=10 iterations=380 flops=380 by_launch.read=3200 by_launch.written=3040 by_rep.touched=640
// expect-kernel repeated: reps=1 launches=1 iterations=6 flops=6 by_rep.touched=0
