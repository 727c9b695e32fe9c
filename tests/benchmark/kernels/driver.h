// What the benchmark's kernels share: their arguments, ELEMENTS and REPS, and their line of output.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

struct Size {
  long elements, reps;
};

inline Size size_from(int argc, char** argv, Size usual) {
  return argc == 3 ? Size{std::strtol(argv[1], nullptr, 10), std::strtol(argv[2], nullptr, 10)} : usual;
}

/// Values in [0, 1), in no order that a branch predictor could learn.
template <class T>
std::vector<T> noise(long count) {
  std::vector<T> values(count);
  unsigned long state = count;
  for (T& value : values) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    value = static_cast<T>(state >> 44) / (1 << 20);
  }
  return values;
}

template <class T>
void print_result(Size size, const std::vector<T>& result) {
  std::printf("elements=%ld reps=%ld checksum=%.17g\n", size.elements, size.reps,
              std::accumulate(result.begin(), result.end(), 0.0));
}
