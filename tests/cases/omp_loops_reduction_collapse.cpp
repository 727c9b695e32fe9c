// OpenMP loops count as in sequence, header included, whatever the clauses.
// case: flags=-fopenmp env=OMP_NUM_THREADS=3
#include <cstdio>

static double x[1000], grid[20][30];

int main() {
  int n = 1000;
  double sum = 0.0, scale = 0.5;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)  // expect: hits=1 int32.copy=1 int32.lt=1001 int32.preinc=1000
    x[i] = scale * i;  // expect: hits=1000 fp64.mult=1000 fp64.store=1000
#pragma omp parallel for default(none) shared(x, n) \
    firstprivate(scale) reduction(+ : sum) schedule(dynamic, 7)
  for (int i = 0; i < n; i += 4) {  // expect: hits=1 int32.lt=251 int32.add=250
    sum += x[i] * scale;  // expect: hits=250 fp64.add=250 fp64.mult=250 fp64.load=250
  }
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 20; i++)  // expect: hits=1 int32.lt=21 int32.postinc=20
    for (int j = 0; j < 30; j++)  // expect: hits=20 int32.copy=20 int32.lt=620 int32.postinc=600
      grid[i][j] = x[i] - x[j];  // expect: hits=600 fp64.sub=600 fp64.load=1200
#pragma omp simd reduction(+ : sum)
  for (int j = 0; j < 30; ++j)  // expect: hits=1 int32.lt=31
    sum += grid[3][j];  // expect: hits=30 fp64.add=30
#pragma omp parallel for simd
  for (int i = 0; i < n - 1; ++i)  // expect: int32.lt=1000 int32.sub=1000
    x[i] /= 4.0;  // expect: hits=999 fp64.div=999
  std::printf("%.2f %.3f\n", sum, x[998]);
}
// expect-total: flops=3129
