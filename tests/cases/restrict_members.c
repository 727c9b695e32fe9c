// A pointer that is itself restrict-qualified is loaded from memory.
// case: flags=-Wall,-Wextra,-Werror
// expect-kernel gather: ptr.load=4 fp64.load=4 by_rep.read=40
#include <stdio.h>

struct Rows {
  const double* __restrict__ data;
};

const double values[4] = {1, 2, 3, 4};
struct Rows rows[1] = {{values}};

int main(void) {
  double sum = 0;
  // opcount: kernel gather
  for (int i = 0; i < 4; ++i) sum += rows[i / 4].data[i];
  printf("%g\n", sum);
}
