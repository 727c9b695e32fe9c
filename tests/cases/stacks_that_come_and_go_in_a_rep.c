// A worker's stack may be mapped where a freed block was, and unmapped before the rep ends.
// case: flags=-fopenmp
// expect-kernel rep: by_rep.written=64000032
#include <stdlib.h>
#include <unistd.h>

double out[4];
void* volatile kept;

void fill(double* x, int n) {
  for (int i = 0; i < n; ++i) x[i] = i;
}
void (*volatile fill_unseen)(double*, int) = fill;

int main(void) {
  // opcount: kernel rep
  {
    double* large = malloc(64000000);
    fill_unseen(large, 8000000);
    free(large);
    kept = malloc(1000000);
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 4; ++i) {
      double scratch[100];
      fill_unseen(scratch, 100);
      out[i] = scratch[i];
    }
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 4; ++i) out[i] += 1;
    usleep(20000);
  }
}
