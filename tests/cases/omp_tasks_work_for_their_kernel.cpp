// A kernel that one thread of a team enters includes the tasks that the other threads run for it.
// case: flags=-fopenmp env=OMP_NUM_THREADS=3
// expect-kernel tasks: reps=2 fp64.mult=128 fp64.add=128 by_rep.written=2048
// expect-kernel task_loop: reps=1 launches=1 iterations=64 fp64.sub=64 by_launch.written=512
#include <unistd.h>

#include <cstdio>

double a[64], b[64];

// opcount: kernel tasks
void spawn_all() {
  for (int i = 0; i < 64; ++i) {
#pragma omp task
    usleep(100), a[i] *= 2;
#pragma omp task default(none) firstprivate(i) shared(b)
    b[i] += 1;
  }
#pragma omp taskwait
}

int main() {
#pragma omp parallel
#pragma omp single
  {
    spawn_all();
    spawn_all();
    // opcount: kernel task_loop
#pragma omp taskloop grainsize(4) default(shared)
    for (int i = 0; i < 64; ++i) usleep(100), a[i] -= 1;
  }
  std::printf("%g %g\n", a[63], b[63]);
}
