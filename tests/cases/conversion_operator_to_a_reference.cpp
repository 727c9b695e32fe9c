// The call to the operator is not written, and its object may be a temporary.
// expect-kernel unwrap: fp64.load=5 by_rep.read=32 uncounted=0
#include <cstdio>

struct Boxed {
  long tag;
  double number;
  operator double&() { return number; }
};

Boxed boxes[4] = {{0, 1}, {1, 2}, {2, 3}, {3, 4}};
Boxed box(double number) { return {0, number}; }
double twice(double x) { return 2 * x; }

int main() {
  double sum = 0;
  // opcount: kernel unwrap
  {
    for (int i = 0; i < 4; ++i) sum += twice(boxes[i]);
    sum += twice(box(5));
  }
  std::printf("%g\n", sum);
}
