// They stay constant, and are evaluated at compile time by either compiler.
// case: flags=-std=c++17,-Werror=narrowing
#include <cstddef>
#include <cstdio>
#include <vector>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

constexpr double weights[2] = {0.25, 0.5};
constexpr int extent[2] = {1, 3};
constexpr int padded(int n) { return n + 2; }  // expect: int32.add=1
constexpr struct Rank {
  int last;
  constexpr operator int() const { return last + 1; }
} rank{2};
struct Size {
  Size(std::size_t n) : n(n) {}
  std::size_t n;
};

int main(int argc, char**) {
  const float narrow[2] = {weights[0], weights[1]};  // expect: fp64.load=0 fp32.convert=0
  const std::vector<std::size_t> shape{extent[0], padded(extent[1])};  // expect: int32.load=0
  std::size_t cells{padded(8)};
  const Size size{padded(1)};
  cells += unsigned{rank};
  int wide[2] = {extent[0], padded(argc)};  // expect: int32.load=1
  double row[padded(2)] = {};
  __builtin_prefetch(row, extent[0], padded(0));
  __asm__ volatile("" : : "n"(extent[1]), "i"(padded(4)));
  switch (argc) {
    case padded(extent[0]): return 1;
  }
#ifdef __x86_64__
  const __m128d pair = _mm_set_pd(narrow[0], narrow[1]);
  _mm_storeu_pd(row, _mm_shuffle_pd(pair, _mm_loadu_pd(row + 2), extent[0] & padded(1)));
#endif
  printf("%g %zu %zu %zu %d %g\n", narrow[1], shape[1], cells, size.n, wide[1], row[0]);
}
