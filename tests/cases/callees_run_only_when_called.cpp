// No callee runs ahead of its loop or an extra time, and a loop's bound is read anew on each trip.
// case: flags=-fopenmp
#include <cfenv>
#include <cstdio>

int widths[40], table[40], queue[200];

static int share_of(int i) { return table[120 / widths[i] % 40]; }
static double root_of(const double* x, int i) { return 1 / x[i]; }

int main() {
  feenableexcept(FE_DIVBYZERO);
  double x[40] = {}, sum = 0;
  // opcount: kernel divide
  for (int i = 0; i < 30; ++i) {
    widths[i] = 120, x[i] = 2;
    sum += share_of(i) + root_of(x, i);
  }

  int served = 0;
  // opcount: kernel grow
#pragma omp parallel num_threads(2) reduction(+ : served)
#pragma omp single
  {
    int waiting = 25;
    const auto serve = [&](int job) { queue[job] = waiting < 60 ? ++waiting : 0; };
    for (; served < waiting; ++served) serve(served);
  }
  std::printf("%g %d\n", sum, served);
}
// expect-kernel divide: by_rep.read=364 by_rep.written=360
// expect-kernel grow: by_rep.written=240
