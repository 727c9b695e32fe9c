// A thread's copy of an array is there before the reps that the thread begins.
// case: flags=-fopenmp
// expect-kernel fill: reps=10 by_rep.written=8000
// opcount: kernel fill
void fill(double* x) {
  for (int i = 0; i < 100; ++i) x[i] = i;
}

int main(void) {
  double first[100] = {0};
  static double second[100];
#pragma omp parallel for default(none) firstprivate(first) num_threads(2)
  for (int i = 0; i < 4; ++i) fill(first);
#pragma omp parallel for collapse(2) lastprivate(second) num_threads(2)
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j) fill(second);
#pragma omp parallel private(first) num_threads(2)
  {
#pragma omp for
    for (int i = 0; i < 2; ++i) fill(first);
  }
}
