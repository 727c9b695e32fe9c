// A local array declared before the rep has a footprint; scratch arrays and scalars have none.
#include <cstdio>

static double blurred(const double* x) {
  double window[3];
  for (int k = 0; k < 3; ++k) window[k] = x[k];
  return window[0] + window[1] + window[2];  // expect: fp64.load=54
}

static void add_to(double& total, double x) {
  total += x;  // expect: fp64.load=18 fp64.store=18
}

int main() {
  double input[20], output[18], total = 0.0;
  for (int i = 0; i < 20; ++i) input[i] = i * i;
  // opcount: kernel blur
  {
    double scratch[18];
    for (int i = 0; i < 18; ++i) scratch[i] = blurred(input + i);
    for (int i = 0; i < 18; ++i) {
      output[i] = scratch[i] / 3.0;
      add_to(total, scratch[i]);
    }
  }
  std::printf("%.3f %.1f\n", output[17], total);
}
// expect-kernel blur: reps=1 launches=2 iterations=36 fp64.load=162 fp64.store=108 flops=72
// expect-kernel blur: by_rep.read=160 by_rep.written=144 by_rep.touched=304
// expect-kernel blur: by_launch.read=160 by_launch.written=144 by_launch.touched=304
