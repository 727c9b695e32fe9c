// A callee notes its accesses for the loop that calls it, and runs no more often for that.
// case: flags=-Wall,-Wextra,-Wconversion,-Wshadow,-Werror
// expect-kernel lambda: by_rep.read=800 by_rep.written=800 flops=100
// expect-kernel gather: by_rep.read=480 by_rep.written=800
// expect-kernel forwarded: by_rep.read=800 by_rep.written=800
// expect-kernel returns_early: by_rep.read=400 by_rep.written=80
// expect-kernel changes_its_capture: by_rep.written=24
// expect-kernel compound_operator: by_rep.read=320 by_rep.written=160 flops=20
// expect-kernel called_alone_too: by_rep.written=88
// expect-kernel type_erased: by_rep.written=80
#include <cstdio>
#include <functional>

template <class Body>
void forall(int n, Body&& body) {
  for (int i = 0; i < n; ++i) body(i);
}
template <class Body>
void for_any(int n, const Body& body) {
  for (int i = 0; i < n; ++i) body(i);
}
template <class Body>
inline void invoke(const Body& body, int i) {
  body(i);
}

struct Pair {
  double x, y;
  Pair& operator+=(const Pair& other) {
    x += other.x;
    y += other.y;
    return *this;
  }
};

constexpr int sum_at_compile_time() {
  int values[9] = {}, sum = 0;
  const auto set = [&](int i) { values[i] = i; };
  for (int i = 0; i < 9; ++i) set(i);
  for (int i = 0; i < 9; ++i)
    if (i % 2 == 0) sum += values[i];
  return sum;
}
static_assert(sum_at_compile_time() == 20, "");

double a[200], b[200];
int tens[100];
Pair p[10], q[10];

int main() {
  double *const x = a, *const y = b;
  for (int i = 0; i < 100; ++i) tens[i] = i % 10, b[i] = i;
  // opcount: kernel lambda
  forall(100, [=](int i) { x[i] = y[i] + 1; });
  // opcount: kernel gather
  forall(100, [=](int i) noexcept { x[i] = y[tens[i]]; });
  const auto add_one = [=](int i) { x[i] += 1; };
  // opcount: kernel forwarded
  for (int i = 0; i < 100; ++i) invoke(add_one, i);
  // opcount: kernel returns_early
  forall(100, [=](int i) {
    if (tens[i] != 0) return;
    x[i] = 5;
  });
  // opcount: kernel changes_its_capture
  forall(100, [x, at = 0](int) mutable { x[at] = 1, at = (at + 1) % 3; });
  // opcount: kernel compound_operator
  for (int i = 0; i < 10; ++i) p[i] += q[i];
  // opcount: kernel called_alone_too
  {
    for (int i = 0; i < 10; ++i) add_one(i);
    add_one(150);
  }
  const std::function<void(int)> erased = add_one;
  for_any(10, add_one);
  // opcount: kernel type_erased
  for_any(10, erased);
  double sum = sum_at_compile_time();
  for (const double each : a) sum += each;
  std::printf("%g\n", sum);
}
