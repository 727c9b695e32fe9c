// A lambda under a forall template, as a portability layer has it.
#include "driver.h"

template <class Body>
void forall(long begin, long end, const Body& body) {
  for (long i = begin; i < end; ++i) body(i);
}

// opcount: kernel forall
[[gnu::noinline]] void blend(double* a, const double* b, const double* c, long n) {
  forall(0, n, [=](long i) { a[i] = 0.5 * (b[i] + c[i]); });
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 500});
  std::vector<double> a(size.elements), b = noise<double>(size.elements);
  const std::vector<double> c = noise<double>(size.elements + 1);
  for (long rep = 0; rep < size.reps; ++rep) {
    blend(a.data(), b.data(), c.data(), size.elements);
    a.swap(b);
  }
  print_result(size, b);
}
