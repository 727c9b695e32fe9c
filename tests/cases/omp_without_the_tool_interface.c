// LLVM's OpenMP then names no worker's team, which one level of teams does not need.
// case: flags=-fopenmp env=OMP_NUM_THREADS=3,OMP_TOOL=disabled
// expect-kernel rows: reps=1 launches=4 iterations=400 by_launch.read=3520
double a[4][100], b[10];

static void row(int j) {
#pragma omp for
  for (int i = 0; i < 100; ++i) a[j][i] += b[i % 10];
}

int main(void) {
  // opcount: kernel rows
#pragma omp parallel
  for (int j = 0; j < 4; ++j) row(j);
}
