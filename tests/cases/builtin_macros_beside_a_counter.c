// __COUNTER__ has a macro written out in full, and the compiler's other macros in it keep their values.
#include <stdio.h>

#define LOG(value) \
  printf("%d %d %d %s %zu %g\n", __COUNTER__, __LINE__, __INCLUDE_LEVEL__, __FILE_NAME__, sizeof __DATE__, value)

int main(int argc, char** argv) {
  const double a[2] = {1, 2};
  LOG(argc > 0 ? a[argc] * 2 : 0);  // expect: flops=1
  LOG(argc > 5 ? a[0] + 1 : 0);     // expect: flops=0
}
