// The conditional accesses of a lambda are marked only when they are made, whoever calls it.
// expect-kernel thirds: launches=1 iterations=5000 by_rep.read=20000 by_rep.written=13336
// expect-kernel plain: by_rep.written=40000
// expect-kernel nested: launches=1 by_rep.written=2400
// expect-kernel view: by_rep.written=20000
// expect-kernel in_loop: by_rep.written=13336
// expect-kernel alone: by_rep.written=16
#include <cstdio>

double a[5000];
int kind[5000];

template <class Body>
void forall(int n, Body body) {
  for (int i = 0; i < n; ++i) body(i);
}

struct View {
  double* data;
  double& operator()(int i) const { return data[i]; }
};

static void clear_third(double* p, int i) {
  if (kind[i] != 0) return;
  p[i] = 0;  // expect: fp64.store=1669
}

int main(int argc, char**) {
  const int n = 4999 + argc;
  double* const p = a;
  const View v{a};
  for (int i = 0; i < n; ++i) kind[i] = i % 3;
  // opcount: kernel thirds
  forall(n, [=](int i) {
    if (kind[i] == 0) p[i] = 1;
  });
  // opcount: kernel plain
  forall(n, [=](int i) { p[i] = 2; });
  // opcount: kernel nested
  forall(3, [=](int row) {
    if (row == 1) p[row] = 0;
    for (int i = 0; i < 300; ++i)
      if (kind[i] == 1) p[1000 * row + i] = 3;
  });
  // opcount: kernel view
  forall(n, [=](int i) {
    if (i % 2 == 0) v(n - 1 - i) = 4;
  });
  // opcount: kernel in_loop
  for (int i = 0; i < n; ++i) clear_third(p, i);
  // opcount: kernel alone
  for (int i = 1; i < 10; i *= 2) clear_third(p, i + 1);
  std::printf("%g %g\n", a[1], a[1001]);
}
