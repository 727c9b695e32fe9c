// The program's arguments and environment are stack memory, wherever its pages happen to end.
// expect-kernel scan: by_rep.read=0
#include <stdio.h>

int main(int argc, char** argv, char** environment) {
  int letters = 0;
  // opcount: kernel scan
  for (char** entry = environment; *entry; ++entry) letters += **entry != 0 && argv[argc - 1][0] != 0;
  printf("%d\n", letters > 0);
}
