// case: only=gcc
#include <complex.h>
#include <stdio.h>

int main(int argc, char** argv) {
  const double parts[2] = {argc, 2};
  double complex z = CMPLX(parts[0], parts[1] * 2);  // expect: flops=1 fp64.load=2 fp64.convert=0
  z = z * CMPLX(argc, 1);                            // expect: flops=6 fp64.convert=1
  z = z + -CMPLX(1, 2);                              // expect: only fp64.add=2 fp64.assign=2
  printf("%g\n", creal(z));
}
// expect-total: uncounted=0
