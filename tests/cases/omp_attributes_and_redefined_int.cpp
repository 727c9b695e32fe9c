// case: flags=-fopenmp,-Wno-keyword-macro,-Wno-unknown-warning-option env=OMP_NUM_THREADS=3
// expect-kernel scale: launches=1 iterations=100 fp64.mult=100 by_rep.written=800
#include <cstdio>
#define int long long

double a[100];

// opcount: kernel scale
void scale(int n) {
  [[omp::directive(parallel for)]]
  for (int i = 0; i < n; ++i)  // expect: int64.preinc=100
    a[i] = 2 * a[i] + 1;
}

signed main(signed argc, char**) {
  scale(99 + argc);
  std::printf("%g\n", a[3]);
}
