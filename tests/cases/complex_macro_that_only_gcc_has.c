// case: only=gcc
#include <complex.h>
#include <stdio.h>

int main(int argc, char** argv) {
  (void)argv;
  const double complex z = CMPLX(argc, 2.0);  // expect: uncounted=1
  printf("%g\n", creal(z));
}
