// A small function may take its count from its callers, but only if all of them are known and run whole.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "small.h"

template struct Box<float>;

static int negated(int x) { return -x; }  // expect: hits=3
static void finish(int* x) { *x += 1; }  // expect: hits=2
static bool is_odd(int x) { return x % 2 != 0; }  // expect: hits=5
static int next(int x) { return x + 1; }  // expect: hits=2
static int checked(int x) { return x > 1 ? throw x : x; }
static int limit(int n) { return n + 1; }  // expect: hits=5
static int clamped(int x) {
  if (x > 2)
    return 2;  // expect: hits=1
  return x;  // expect: hits=3
}

struct Pair {
  int first;
  template <std::size_t>
  int get() const { return first * 3; }  // expect: hits=2
};
template <>
struct std::tuple_size<Pair> : std::integral_constant<std::size_t, 1> {};
template <>
struct std::tuple_element<0, Pair> {
  using type = int;
};

int main(int argc, char**) {
  double sum = 0;
  // opcount: kernel sweep
  for (int i = 0; i < 7; ++i) sum += quadrupled(i);
  sum += through_pointer(5) + Box<float>{1}.halved() * Box<float>{3}.halved();

  int whole = argc > 5 ? negated(1) : negated(argc) + negated(2 * argc) * (argc > 0 && negated(argc) != 0);
  {
    __attribute__((cleanup(finish))) int local = argc;
    finish(&local);
  }
  const int numbers[] = {1, 2, 3, argc};
  whole += is_odd(argc) + std::count_if(numbers, numbers + 4, is_odd);
  for (int i = 0; i < 4; ++i) try {
      whole += next(checked(i));
    } catch (int) {
    }
  for (int i = 0; i < limit(2 + argc); ++i) whole += clamped(i);
  const Pair pair{argc};
  const auto [tripled] = pair;
  std::printf("%g %d %d\n", sum, whole, tripled + pair.get<0>());
}
// expect-function doubled: calls=19
// expect-kernel sweep: flops=21
