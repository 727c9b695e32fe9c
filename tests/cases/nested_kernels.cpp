// An outer kernel includes the inner one, which also runs on its own.
#include <cstdio>

static double field[32], scaled[32];

// opcount: kernel norm
static double norm(const double* x) {
  double sum = 0.0;
  for (int i = 0; i < 32; ++i) sum += x[i] * x[i];
  return sum;
}

// opcount: kernel normalise
static double normalise() {
  double before = norm(field);
  // opcount: kernel divide
  for (int i = 0; i < 32; ++i) scaled[i] = field[i] / before;
  return norm(scaled) - before;
}

int main() {
  for (int i = 0; i < 32; ++i) field[i] = i;
  double first = normalise();
  double second = normalise();
  std::printf("%.4f %.4f %.8f\n", first, second, norm(scaled));
}
// expect-kernel norm: reps=5 launches=5 iterations=160 flops=320 bytes_loaded=2560 by_rep.read=1280 by_launch.read=1280
// expect-kernel divide: reps=2 launches=2 iterations=64 flops=64 by_rep.read=512 by_rep.written=512 by_rep.touched=1024
// expect-kernel normalise: reps=2 launches=6 iterations=192 fp64.mult=128 fp64.div=64 fp64.sub=2 flops=322
// expect-kernel normalise: by_launch.read=1536 by_launch.written=512 by_launch.touched=2048
// expect-kernel normalise: by_rep.read=1024 by_rep.written=512 by_rep.touched=1024
// expect-total: flops=386
