// Transposes a square matrix the plain way: it reads along rows and writes down columns, so each store
// lands in another cache line.
// Usage: transpose [ELEMENTS [REPS]]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

// opcount: kernel transpose
void transpose(double* out, const double* in, long n) {
  for (long i = 0; i < n; ++i) {
    for (long j = 0; j < n; ++j) {
      out[j * n + i] = in[i * n + j];
    }
  }
}

int main(int argc, char** argv) {
  const long elements = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000000;
  const long reps = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 200;
  if (elements < 1 || reps < 1) {
    std::fprintf(stderr, "usage: %s [ELEMENTS [REPS]], both positive\n", argv[0]);
    return 2;
  }

  // Whole pages, so that the matrices fall into a cache's sets alike in every run.
  const long n = std::lround(std::sqrt(elements));
  const std::size_t page = 4096, bytes = (n * n * sizeof(double) + page - 1) / page * page;
  auto* in = static_cast<double*>(std::aligned_alloc(page, bytes));
  auto* out = static_cast<double*>(std::aligned_alloc(page, bytes));
  if (!in || !out) {
    std::perror("transpose");
    return 1;
  }
  for (long i = 0; i < n * n; ++i) in[i] = i % 17;

  for (long rep = 0; rep < reps; ++rep) {
    transpose(out, in, n);
    std::swap(in, out);  // Each rep feeds the next, so none can be optimised away.
  }

  double checksum = 0.0;
  for (long i = 0; i < n * n; ++i) checksum += in[i] * (i % 5);
  std::printf("transpose: elements=%ld reps=%ld checksum=%.17g\n", n * n, reps, checksum);
  std::free(out);
  std::free(in);
}
