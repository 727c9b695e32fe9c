// --kernel selects functions by qualified name: a glob, a member function, and one left out.
// case: options=--kernel=blas::*,--kernel=Signal::clip
#include <cstdio>
#include <vector>

namespace blas {
double dot(const std::vector<double>& x, const std::vector<double>& y) {
  double sum = 0.0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += x[i] * y[i];
  return sum;
}
void scale(std::vector<double>& x, double factor) {
  for (double& value : x) value *= factor;
}
}  // namespace blas

static double dot(const std::vector<double>& x) { return x[0] * x[1]; }

struct Signal {
  std::vector<float> samples = std::vector<float>(40, 1.0f);
  void clip(float limit);
};

void Signal::clip(float limit) {
  for (int i = 0; i < 40; ++i)
    if (samples[i] > limit) samples[i] = limit;
}

int main() {
  std::vector<double> x(64, 1.5), y(64, 2.0);
  blas::scale(x, 2.0);
  Signal signal;
  for (int i = 0; i < 40; i += 4) signal.samples[i] = 9.0f;
  signal.clip(2.0f);
  std::printf("%g %g %g %g\n", blas::dot(x, y), blas::dot(x, x), dot(x), signal.samples[4]);
}
// expect-kernel blas::dot: reps=2 launches=2 iterations=128 flops=256 bytes_loaded=2048 by_rep.read=1536 by_launch.read=1536
// expect-kernel blas::scale: reps=1 launches=1 iterations=64 flops=64 by_rep.read=512 by_rep.written=512 by_rep.touched=512
// expect-kernel Signal::clip: reps=1 iterations=40 fp32.gt=40 by_rep.read=160 by_rep.written=40 by_rep.touched=160
// expect-kernel dot: never
