// Addresses that come from data: a gather with repeated indices, and a CSR product.
#include <stdio.h>

static const int row_start[6] = {0, 2, 5, 5, 6, 9};
static const int column[9] = {0, 3, 0, 1, 7, 3, 1, 3, 7};
static const double value[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
static const short pick[10] = {4, 4, 0, 7, 4, 0, 2, 7, 7, 4};
static double x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[5], picked[10];

// opcount: kernel spmv
static void spmv(int rows) {
  for (int i = 0; i < rows; i++) {
    double sum = 0.0;
    for (int k = row_start[i]; k < row_start[i + 1]; k++)  // expect: hits=10 int32.lt=28 int32.load=38
      sum += value[k] * x[column[k]];  // expect: hits=18 fp64.load=36 int32.load=18 ptr.add=54
    y[i] = sum;
  }
}

int main(void) {
  spmv(5);
  spmv(5);
  // opcount: kernel gather
  for (int i = 0; i < 10; i++) picked[i] = x[pick[i]];
  // opcount: kernel scatter
  for (int i = 0; i < 10; i++) x[pick[i]] = i;
  printf("%g %g %g\n", y[4], picked[6], x[7]);
  return 0;
}
// One product reads 24 bytes of row_start, 36 of column, 72 of value and 32 of x.
// expect-kernel spmv: reps=2 launches=2 iterations=10 flops=36 bytes_loaded=512 bytes_stored=80
// expect-kernel spmv: by_rep.read=328 by_rep.written=80 by_rep.touched=408 by_launch.read=328
// expect-kernel gather: iterations=10 bytes_loaded=100 by_rep.read=52 by_rep.written=80 by_rep.touched=132
// expect-kernel scatter: iterations=10 bytes_stored=80 by_rep.read=20 by_rep.written=32 by_rep.touched=52
