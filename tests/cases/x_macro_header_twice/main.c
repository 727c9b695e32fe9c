// A list header is included several times, inside functions too, with another macro each time.
#include <stdio.h>

enum unit {
#define UNIT(name, factor) name,
#include "units.def"
#undef UNIT
  UNIT_COUNT
};

static double to_metres(enum unit from, double x) {
  switch (from) {  // expect: hits=7
#define UNIT(name, factor) case name: return x * factor;
#include "units.def"
#undef UNIT
  default: return x;  // expect: hits=0
  }
}

static double sum_in_all_units(double metres) {
  double sum = 0.0;
#define UNIT(name, factor) sum += metres / factor;
#include "units.def"
#undef UNIT
  return sum;  // expect: hits=1 flops=0
}

int main(void) {
  double metres = 0.0;
  for (int i = 0; i < 7; i++)
    metres += to_metres(i % UNIT_COUNT, 2.0);  // expect: hits=7 fp64.add=7 int32.rem=7
  printf("%.4f %.4f line %d\n", metres, sum_in_all_units(metres), __LINE__);
  return 0;
}
