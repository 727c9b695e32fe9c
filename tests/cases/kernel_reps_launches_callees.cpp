// A marked function and a marked loop: reps, launches, and callees inside and outside them.
#include <cstdio>

static double a[100], b[100], c[100];

static double square(double x) { return x * x; }  // expect: fp64.mult=251

static void halve(double* x, int n) {
  for (int i = 0; i < n; ++i) x[i] *= 0.5;  // expect: hits=4 fp64.mult=350
}

// opcount: kernel update
static void update(int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + square(b[i]);
  halve(c, n);
}

int main() {
  for (int i = 0; i < 100; ++i) a[i] = b[i] = i;
  update(100);
  halve(a, 100);
  update(100);
  update(50);
  double sum = 0.0;
  // opcount: kernel total
  for (int i = 0; i < 100; ++i) sum += c[i];
  std::printf("%.2f\n", square(sum));
}
// expect-kernel update: reps=3 launches=6 iterations=500 fp64.mult=500 fp64.add=250 flops=750
// expect-kernel update: bytes_loaded=6000 bytes_stored=4000 int32.lt=506
// expect-kernel update: by_launch.read=6000 by_launch.written=4000 by_launch.touched=8000
// expect-kernel update: by_rep.read=6000 by_rep.written=2000 by_rep.atomic=0 by_rep.touched=6000
// expect-kernel total: reps=1 launches=1 iterations=100 flops=100 int32.lt=101 by_rep.read=800 by_rep.written=0
