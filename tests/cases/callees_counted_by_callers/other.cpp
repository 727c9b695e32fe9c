#include "small.h"

double (*volatile chosen)(double) = doubled;

double through_pointer(int n) {
  double sum = (Box<float>{4}.*(n > 0 ? &Box<float>::halved : nullptr))();
  for (int i = 0; i < n; ++i) sum += chosen(i);
  return sum;
}
