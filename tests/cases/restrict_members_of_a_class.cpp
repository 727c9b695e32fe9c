// A pointer that is itself restrict-qualified is loaded through `this`.
#include <cstdio>

struct Rows {
  const double* __restrict__ data;
  double at(int i) const {
    return data[i];  // expect: ptr.load=1 fp64.load=1
  }
};

int main() {
  const double values[2] = {1, 2};
  std::printf("%g\n", Rows{values}.at(1));
}
