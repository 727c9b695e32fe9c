// Conditional stores in a lambda, under a forall template that another lambda shares.
#include "driver.h"

template <class Body>
void forall(long begin, long end, const Body& body) {
  for (long i = begin; i < end; ++i) body(i);
}

// opcount: kernel forall_clamp
[[gnu::noinline]] void clamp(double* a, const double* b, const double* c, long n) {
  forall(0, n, [=](long i) { a[i] = b[i] - c[i]; });
  forall(0, n, [=](long i) {
    if (a[i] < 0) a[i] = 0;
    if (c[i] < 0.25) a[i] = c[i];
  });
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 100});
  std::vector<double> a(size.elements), b = noise<double>(size.elements);
  const std::vector<double> c = noise<double>(size.elements + 1);
  for (long rep = 0; rep < size.reps; ++rep) {
    b[rep % size.elements] += 0.5;
    clamp(a.data(), b.data(), c.data(), size.elements);
  }
  print_result(size, a);
}
