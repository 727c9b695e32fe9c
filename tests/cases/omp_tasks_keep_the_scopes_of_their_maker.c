// A thread that waits inside a rep or a loop runs other tasks too. They work for the scopes that they were made in.
// case: flags=-fopenmp
// expect-kernel waits: reps=3 launches=3 flops=30 by_rep.written=240
// expect-kernel team: launches=2 iterations=110
// expect-kernel inner: by_launch.written=0 by_rep.written=0
double a[100], b[10], rows[3][10];

void fill(double* x, int n) {
  for (int i = 0; i < n; ++i) x[i] = i;
}
void (*volatile fill_unseen)(double*, int) = fill;

// opcount: kernel waits
void waits(double* x) {
#pragma omp task
  for (int i = 0; i < 10; ++i) x[i] += 1;
#pragma omp taskwait
}

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task
    for (int i = 0; i < 100; ++i) a[i] += 1;
#pragma omp task
    waits(rows[0]);
#pragma omp task
    waits(rows[1]);
    waits(rows[2]);
  }

  // opcount: kernel team
#pragma omp parallel num_threads(2)
  {
#pragma omp single nowait
#pragma omp task
    for (int i = 0; i < 100; ++i) a[i] += 1;
#pragma omp for
    for (int i = 0; i < 10; ++i) b[i] += 1;
  }

#pragma omp parallel num_threads(2)
#pragma omp single
  {
    // opcount: kernel outer
    {
#pragma omp task
      fill_unseen(b, 10);
      // opcount: kernel inner
      {
        double scratch[100];
#pragma omp taskwait
        fill_unseen(scratch, 100);
      }
    }
  }
}
