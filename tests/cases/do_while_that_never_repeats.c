// A condition that is always false still counts what it evaluates.
#include <stdio.h>

int main(int argc, char** argv) {
  int n = argc;
  do n += 2;
  while (n-- > 0 && 0);  // expect: int32.postdec=1 int32.gt=1
  printf("%d %d\n", n, argv != 0);
}
