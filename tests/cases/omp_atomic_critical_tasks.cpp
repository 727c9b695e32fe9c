// OpenMP atomic, critical, single and tasks: no count is lost between threads.
// case: flags=-fopenmp env=OMP_NUM_THREADS=4
#include <cstdio>

static double tree_sum(const double* x, int n) {
  if (n == 1) return *x;  // expect: hits=127 int32.eq=127 fp64.load=64
  double left, right;
#pragma omp task shared(left)
  left = tree_sum(x, n / 2);  // expect: hits=63 int32.div=63 fp64.assign=63
#pragma omp task shared(right)
  right = tree_sum(x + n / 2, n / 2);  // expect: hits=63 int32.div=126 ptr.add=63
#pragma omp taskwait
  return left + right;  // expect: hits=63 fp64.add=63
}

int main() {
  double x[64], bins[4] = {}, guarded = 0.0, total = 0.0;
  long events = 0;
  for (int i = 0; i < 64; ++i) x[i] = i;
#pragma omp parallel for
  for (int i = 0; i < 20000; ++i) {
#pragma omp atomic
    bins[i % 4] += x[i % 64] * 0.5;  // expect: hits=20000 fp64.atomic=20000 fp64.add=20000 fp64.mult=20000 fp64.load=20000 fp64.store=0
    if (i % 10 == 0)
#pragma omp atomic update
      events += 2;  // expect: hits=2000 int64.atomic=2000 int64.add=2000
    if (i % 100 == 0) {
#pragma omp critical(guard)
      guarded = guarded - 0.25;  // expect: hits=200 fp64.sub=200 fp64.atomic=0
    }
  }
#pragma omp parallel
#pragma omp single
  total = tree_sum(x, 64);  // expect: hits=1 fp64.assign=1
  std::printf("%.1f %ld %.2f %.1f\n", bins[1], events, guarded, total);
}
