// Step loops by inference, by mark and by --steps, and an outer loop that is none.
// case: options=--steps=sweep
#include <cstdio>

static double a[50], b[50];

int main() {
  for (int i = 0; i < 50; ++i) a[i] = i % 7;
  // opcount: kernel inferred
  for (int t = 0; t < 4; ++t) {
    for (int i = 1; i < 49; ++i) b[i] = a[i - 1] + a[i + 1];
    for (int i = 1; i < 49; ++i) a[i] = 0.5 * b[i];
  }
  // opcount: kernel marked
  {
    int round = 0;
    // opcount: steps
    while (round < 3) {
      for (int i = 0; i < 50; ++i) a[i] += round;
      ++round;
    }
  }
  // opcount: kernel named
  for (int sweep = 0; sweep < 5; ++sweep)
    for (int i = 0; i < 50; ++i) a[i] -= sweep;
  // opcount: kernel plain_nest
  for (int k = 0; k < 5; ++k)
    for (int i = 0; i < 50; ++i) a[i] -= k;
  std::printf("%.4f\n", a[25]);
}
// expect-kernel inferred: reps=1 launches=8 iterations=384 flops=384
// expect-kernel inferred: by_launch.read=3136 by_launch.written=3072 by_launch.touched=6208
// expect-kernel inferred: by_rep.read=784 by_rep.written=768 by_rep.touched=784
// expect-kernel marked: reps=1 launches=3 iterations=150 fp64.add=150 by_launch.touched=1200 by_rep.touched=400
// expect-kernel named: reps=1 launches=5 iterations=250 fp64.sub=250 by_launch.read=2000 by_rep.read=400
// expect-kernel plain_nest: reps=1 launches=1 iterations=250 fp64.sub=250 by_launch.read=400 by_rep.read=400
