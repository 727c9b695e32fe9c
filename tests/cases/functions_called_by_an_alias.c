// An alias is a way into a static function that no mention of its name shows.
static double twice(const double* x) { return *x * 2; }  // expect: hits=5 fp64.mult=5
double other_name(const double* x) __attribute__((alias("twice")));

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
