// GCC allows no probe in what it also builds for a device.
// case: only=gcc flags=-fopenmp,-fopenacc,-foffload=disable
#include <cstdio>

double twice(double x) { return 2 * x; }  // expect: uncounted=1
#pragma omp declare target
double thrice(double x) { return 3 * x; }  // expect: uncounted=1
#pragma omp end declare target
#pragma acc routine seq
double negated(double x) { return -x; }  // expect: uncounted=1
double base = 2;
#pragma omp declare target to(base)
struct Scale {
  double factor = base * 3;  // expect: uncounted=1
  double offset = -1;        // expect: uncounted=0
};
double shifted(double x, double by = base + 1);  // expect: uncounted=1
double shifted(double x, double by) { return x + by; }
double scaled(double x) { return x * shifted(Scale().factor); }
double halved(double x) { return x / 2; }  // expect: flops=8

int main() {
  double a[8] = {1, 2};
#pragma omp target data map(tofrom : a)
  {
    a[0] += 1;  // expect: flops=1
#pragma omp target teams distribute parallel for  // expect: uncounted=1
    for (int i = 0; i < 8; ++i) a[i] = [](double x) { return twice(x) + scaled(x); }(a[i]);
  }
#pragma acc data copy(a)
  {
    a[1] += 1;  // expect: flops=1
#pragma acc parallel loop  // expect: uncounted=1
    for (int i = 0; i < 8; ++i) a[i] = negated(a[i]) + 1;
#pragma acc update self(a)
  }
  // opcount: kernel host
  for (int i = 0; i < 8; ++i) a[i] = halved(a[i]);
  // opcount: kernel mixed
  a[2] = thrice(a[2]);
  printf("%g %g\n", a[0], a[2]);
}
// expect-kernel host: flops=8 uncounted=0
// expect-kernel mixed: uncounted=1
