// The vector triad a = b + scale * c: two flops for three doubles moved, so memory sets its speed.
// Usage: triad [ELEMENTS [REPS]]
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

// opcount: kernel triad
void triad(double* a, const double* b, const double* c, double scale, long n) {
  for (long i = 0; i < n; ++i) {
    a[i] = b[i] + scale * c[i];
  }
}

int main(int argc, char** argv) {
  const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000000;
  const long reps = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 700;
  if (n < 1 || reps < 1) {
    std::fprintf(stderr, "usage: %s [ELEMENTS [REPS]], both positive\n", argv[0]);
    return 2;
  }

  std::vector<double> a(n), b(n), c(n);
  for (long i = 0; i < n; ++i) {
    b[i] = 1.0 + 0.125 * (i % 16);
    c[i] = 1.0 / (1 + i % 7);
  }

  for (long rep = 0; rep < reps; ++rep) {
    triad(a.data(), b.data(), c.data(), 0.01, n);
    a.swap(b);  // Each rep feeds the next, so none can be optimised away.
  }

  const double checksum = std::accumulate(b.begin(), b.end(), 0.0);
  std::printf("triad: elements=%ld reps=%ld checksum=%.17g\n", n, reps, checksum);
}
