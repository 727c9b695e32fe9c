// case: flags=-fopenmp-simd
// expect-kernel transpose: launches=1 iterations=1024 flops=1024 by_launch.read=8192
#include <stdio.h>

double a[1024], b[1024];

int main(void) {
#pragma omp parallel for simd
  for (int i = 0; i < 1024; ++i)  // expect: int32.lt=1025
    b[i] = i;                     // expect: hits=1024
  // opcount: kernel transpose
#pragma omp simd collapse(2)
  for (int i = 0; i < 32; ++i)
    for (int j = 0; j < 32; ++j)  // expect: hits=32
      a[i * 32 + j] = 2 * b[j * 32 + i];
  printf("%g\n", a[5]);
}
