// Both loops belong to the directive, though only the outer is shared out.
// case: flags=-fopenmp env=OMP_NUM_THREADS=2
// expect-kernel wavefront: launches=1 iterations=81 flops=162 by_launch.written=648
#include <stdio.h>

double a[10][10] = {{1, 1, 1}};

int main(void) {
  // opcount: kernel wavefront
#pragma omp parallel for ordered(2)
  for (int i = 1; i < 10; ++i)      // expect: hits=1 int32.lt=10
    for (int j = 1; j < 10; ++j) {  // expect: hits=9 int32.lt=90
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
      a[i][j] += a[i - 1][j] + a[i][j - 1];  // expect: hits=81
#pragma omp ordered depend(source)
    }
  printf("%g\n", a[9][9]);
}
