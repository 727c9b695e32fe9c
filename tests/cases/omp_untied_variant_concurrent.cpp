// case: flags=-fopenmp env=OMP_NUM_THREADS=3
// expect-kernel untied: launches=1 iterations=10 fp64.add=20 by_rep.written=160
// expect-kernel variant: fp64.mult=20 fp64.load=10
// expect-kernel concurrent: iterations=100 fp64.mult=100 by_rep.written=800
#include <cstdio>

double a[100];
double twice_in_a_team(double x) { return 2 * x; }
#pragma omp declare variant(twice_in_a_team) match(construct = {parallel})
double twice(double x) { return 2 * x; }

int main(int argc, char**) {
  const int n = 9 + argc;
  // opcount: kernel untied
#pragma omp parallel
#pragma omp single
#pragma omp task shared(a), untied, final(false)
  for (int i = 0; i < n; ++i) {
    a[50 + i] += 1;
#pragma omp task untied, firstprivate(i)
    {
      a[i] += 1;
#pragma omp taskyield
    }
  }
  // opcount: kernel variant
#pragma omp parallel for
  for (int i = 0; i < n; ++i) a[i] = twice(a[i] * 3);
  // opcount: kernel concurrent
#pragma omp parallel for order(concurrent)
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) a[i * n + j] *= 2;
  std::printf("%g\n", a[3]);
}
