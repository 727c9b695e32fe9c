// Each team's loop is one launch, whichever threads the OpenMP library lends to it.
// case: flags=-fopenmp env=OMP_MAX_ACTIVE_LEVELS=2,OMP_WAIT_POLICY=passive
// expect-kernel loop_in_every_thread: reps=3 launches=24 iterations=2400 by_launch.read=21120
// expect-kernel loops_in_callee: reps=3 launches=6 iterations=600 by_launch.read=5280 by_rep.read=5040
// expect-kernel nested_loop: reps=24 launches=24 iterations=2400 flops=2400 by_rep.read=21120
// expect-kernel nested_regions: reps=3 launches=24 iterations=2400 by_launch.read=21120
// expect-kernel in_thread: reps=6 launches=12 iterations=1200 flops=1200 by_launch.read=10560
#include <omp.h>

#include <thread>

double a[8][100], b[10];

template <class Body>
void serial(int n, Body body) {
  for (int i = 0; i < n; ++i) body(i);
}

void row(int j) {
#pragma omp for
  for (int i = 0; i < 100; ++i) a[j][i] += b[i % 10];
}

// opcount: kernel loops_in_callee
void two_rows() { row(0), row(1); }

// opcount: kernel nested_loop
void parallel_row(int j) {
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 100; ++i) a[j][i] += b[i % 10];
}

// opcount: kernel in_thread
void own_team(int j) {
#pragma omp parallel num_threads(2)
  row(j), row(j);
}

int main() {
  for (int rep = 0; rep < 3; ++rep) {
    // opcount: kernel loop_in_every_thread
#pragma omp parallel num_threads(3)
    serial(8, [](int j) { row(j); });

#pragma omp parallel num_threads(3)
    two_rows();

#pragma omp parallel for num_threads(2)
    for (int j = 0; j < 8; ++j) parallel_row(j);

    // opcount: kernel nested_regions
#pragma omp parallel num_threads(2)
    for (int j = omp_get_thread_num(); j < 8; j += 2) {
#pragma omp parallel num_threads(2)
      row(j);
    }

    std::thread first(own_team, 0), second(own_team, 1);
    first.join();
    second.join();
  }
}
