// A task that runs at a callee's taskwait calls the same accessor as the loop around that callee.
// case: flags=-fopenmp
// expect-kernel waits: by_rep.read=16
// expect-kernel later: by_rep.read=1600
static double a[4000], b[4000], sum, single;
volatile int trips = 100;

static inline double get(const double* data, int i) { return data[i]; }
static void wait_for_tasks(void) {
#pragma omp taskwait
}

int main(void) {
  const int n = trips;
#pragma omp parallel num_threads(1)
  {
    // opcount: kernel waits
    {
#pragma omp task
      single = get(b, 3000);
      for (int i = 0; i < n; ++i) {
        sum += get(a, 0);
        wait_for_tasks();
      }
    }
  }
  // opcount: kernel later
  for (int i = 0; i < n; ++i) sum += get(a, i) + get(b, i);
}
