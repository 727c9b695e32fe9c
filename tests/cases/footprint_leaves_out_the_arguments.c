// The program's arguments and environment are stack memory, wherever its pages happen to end.
// expect-kernel scan: int8.load=2 by_rep.read=0
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  const char* path = getenv("PATH");
  int letters = 0;
  // opcount: kernel scan
  letters += (path[0] != 0) + (argv[argc - 1][0] != 0);
  printf("%d\n", letters);
}
