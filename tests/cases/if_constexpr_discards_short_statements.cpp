// case: flags=-std=c++17
#include <cstdio>

template <int N>
double power(double x) {
  if constexpr (N == 1)
    return x;  // expect: hits=1
  else
    return x * power<N - 1>(x);  // expect: hits=2 fp64.mult=2
}

template <bool Up>
void move(int& position) {
  if constexpr (Up)
    ++position;  // expect: hits=1 int32.preinc=1
  else
    --position;  // expect: hits=2 int32.predec=2
}

int main(int argc, char**) {
  move<true>(argc), move<false>(argc), move<false>(argc);
  std::printf("%g\n", power<3>(argc + 2));
}
