// Each thread of a team counts the branches of its own trips, under any clauses.
// case: flags=-fopenmp,-Wall,-Wextra,-Wshadow,-Werror env=OMP_NUM_THREADS=3
#include <cstdio>

template <class T>
inline void clamp(T* x, int n) {
#pragma omp parallel for default(none) shared(x, n) schedule(dynamic, 7)
  for (int i = 0; i < n; ++i) {
    if (x[i] < 100)
      x[i] += 1;  // expect: fp64.add=100 fp32.add=100
    else if (x[i] > 900)
      x[i] -= 1;  // expect: fp64.sub=99 fp32.sub=99
    else
      continue;
    x[i] *= 2;  // expect: hits=398
  }
}

double wide[1000];
float narrow[1000];

int main() {
  for (int i = 0; i < 1000; ++i) narrow[i] = wide[i] = i;
  // opcount: kernel clamp
  {
    clamp(wide, 1000);
    clamp(narrow, 1000);
  }
  double sum = 0;
  // opcount: kernel odd
#pragma omp parallel reduction(+ : sum)
  {
#pragma omp for nowait
    for (int i = 0; i < 1000; ++i) sum += i % 2 != 0 ? wide[i] * 3 : 0;  // expect: fp64.mult=500 fp64.add=1000
  }
  std::printf("%g\n", sum);
}
// expect-kernel clamp: launches=2 iterations=2000 flops=796
// expect-kernel odd: iterations=1000 flops=1500 by_rep.read=4000
