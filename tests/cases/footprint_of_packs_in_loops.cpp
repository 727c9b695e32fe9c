// One piece of text stands for several accesses, so no copy of it can be made ahead of the loop.
// expect-kernel folded: by_rep.read=240 by_rep.written=80
// expect-kernel conditional: by_rep.written=80
// expect-kernel in_callee: by_rep.written=160
// expect-kernel calls: by_rep.written=160
#include <cstdio>

double x[100], y[100];

template <int... Offsets>
void stencil(int n) {
  for (int i = 0; i < n; ++i) y[i] = (x[i + Offsets] + ...);
}
template <int... Offsets>
void every_other(int n) {
  for (int i = 0; i < n; ++i)
    if (i % 2 == 0) ((y[i + Offsets] = 2), ...);
}
template <class... Pointers>
inline void set_all(int i, Pointers... pointers) {
  ((pointers[i] = 3), ...);
}
template <class... Bodies>
void each(int n, Bodies... bodies) {
  for (int i = 0; i < n; ++i) (bodies(i), ...);
}

int main() {
  // opcount: kernel folded
  stencil<0, 20, 40>(10);
  // opcount: kernel conditional
  every_other<0, 50>(10);
  // opcount: kernel in_callee
  for (int i = 0; i < 10; ++i) set_all(i, x, y);
  // opcount: kernel calls
  {
    each(10, [](int i) { x[i] += 1; });
    each(10, [](int i) { y[i] += 1; });
  }
  std::printf("%g %g\n", x[0], y[0]);
}
