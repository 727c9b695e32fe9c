// The attributes would let the compiler merge or drop the calls.
#include <cstdio>

#define PURE __attribute__((noinline, __pure__))

double a[2] = {1, 2};

PURE double product(const double* p);
double product(const double* p) { return p[0] * p[1]; }  // expect: fp64.mult=4

template <class T>
[[gnu::const, gnu::noinline]] T square(T x) {
  return x * x;  // expect: fp64.mult=4
}

struct Line {
  __attribute__((pure)) __attribute__((noinline)) double at(double x) const {
    return slope * x;  // expect: fp64.mult=4
  }
  double slope;
};

int main(int argc, char**) {
  double sum = 0;
  const Line line{a[1]};
  for (int i = 0; i < 4; ++i) sum += product(a) + square<double>(argc) + line.at(a[0]);
  std::printf("%g\n", sum);
}
