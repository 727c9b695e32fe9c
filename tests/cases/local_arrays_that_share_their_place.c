// A jump gives both arrays the function's scope, though the compiler puts the second where the first was.
// opcount: kernel fill
__attribute__((noinline)) void fill(double* x, int n) {
  for (int i = 0; i < n; ++i) x[i] = i;
}

int main(int argc, char** argv) {
  double sum = 0;
  {
    if (argc > 5) goto after_first;
    double first[20];
    fill(first, 20);
    sum += first[argc];
  after_first:;
  }
  {
    if (argc > 5) goto after_second;
    double second[100];
    fill(second, 100);
    sum += second[argc];
  after_second:;
  }
  return sum != 2;
}
// expect-kernel fill: reps=2 by_rep.written=960
