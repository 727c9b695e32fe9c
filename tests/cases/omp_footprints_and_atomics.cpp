// A team is one launch, its threads' footprints are united, and atomic bytes are kept apart.
// case: flags=-fopenmp env=OMP_NUM_THREADS=4
#include <cstdio>

static double x[1002], y[1000];
static unsigned char level[1000];
static int histogram[16];

int main() {
  for (int i = 0; i < 1002; ++i) x[i] = i % 5;
  for (int round = 0; round < 2; ++round) {
    // opcount: kernel smooth
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < 1000; ++i) {
      y[i] = x[i] + x[i + 1] + x[i + 2];
      level[i] = i % 10;
    }
  }
  // opcount: kernel tally
  {
#pragma omp parallel for schedule(dynamic, 3)
    for (int i = 0; i < 1000; ++i) {
#pragma omp atomic
      histogram[level[i]] += 1;  // expect: int32.atomic=1000 int32.add=1000 int8.load=1000 int32.load=0 int32.store=0
    }
  }
  std::printf("%.1f %d\n", y[999], histogram[9]);
}
// expect-kernel smooth: reps=2 launches=2 iterations=2000 flops=4000 bytes_loaded=48000 bytes_stored=18000
// expect-kernel smooth: by_launch.read=16032 by_launch.written=18000 by_rep.read=16032 by_rep.touched=34032
// expect-kernel tally: reps=1 launches=1 iterations=1000 int32.atomic=1000 bytes_loaded=1000 bytes_stored=0
// expect-kernel tally: by_rep.read=1000 by_rep.written=0 by_rep.atomic=40 by_rep.touched=1040 by_launch.atomic=40
