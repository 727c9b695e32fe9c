// A pragma can make an alias too.
static double twice(const double* x) { return *x * 2; }  // expect: hits=5 fp64.mult=5
#pragma weak other_name = twice
double other_name(const double* x);

double data[2] = {1, 2};

int main(void) {
  double sum = 0;
  // opcount: kernel both
  for (int i = 0; i < 4; ++i) {
    const double local = i;
    sum += twice(&local);
    if (i == 3) sum += other_name(data);
  }
  return sum != 14;
}
// expect-kernel both: by_rep.read=8
