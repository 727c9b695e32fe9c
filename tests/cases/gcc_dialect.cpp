// What g++ accepts and Clang does not.
// case: only=gcc flags=-std=gnu++17,-fopenmp
#include <array>
#include <cmath>
#include <cstdio>
#include <utility>

constexpr double root = std::sqrt(2.0), pi = 4 * std::atan(1.0);
constexpr int side = std::sqrt(9), cells = std::pow(2, 3) + std::log2(1024.0f) + std::floor(std::exp(1.0));
static_assert(side == 3 && cells == 20 && int(1000 * sin(pi / 6) + 0.5) == 500);
static_assert(sizeof(char[int(std::hypot(3.0, 4.0) + std::fmod(7.0, 4.0)) + abs(-1) + std::lround(2.6)]) == 12);
struct Grid {
  static constexpr double step = std::cos(pi / 3);
  std::array<double, cells> values{};
} grid;

typedef float Floats __attribute__((vector_size(16)));
typedef int Picks __attribute__((vector_size(16)));

int main(int argc, char**) {
  double sum = 0;
  // opcount: kernel constants
  for (double& value : grid.values)
    sum += value * root + Grid::step + std::sqrt(sum);  // expect: fp64.mult=20 fp64.add=60 fp64.sqrt=20

  const int n = argc + 3;
  double row[n] = {0}, square[n][n]{};
  bool seen[n] = {false};
  char name[n] = "";
  for (int i = 0; i < n; ++i) sum += row[i] * square[i][i];  // expect: flops=8 fp64.load=8

  const auto [count, factor] = std::pair(n, 2.0);
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    grid.values[i] *= factor;  // expect: flops=4
#pragma omp parallel for default(none) shared(grid)
  for (int i = 0; i < cells; ++i)
    grid.values[i] *= root;  // expect: flops=20
#pragma omp paralel for
  for (int i = 0; i < count; ++i)
    grid.values[i] += 1;  // expect: flops=4

  Floats lanes[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  const Picks picks = {7, 2, 1, 0};
  lanes[0] = __builtin_shuffle(lanes[0], lanes[1] * 2, picks) * 3;  // expect: fp32.mult=8 fp32.load=8 fp32.store=4
  printf("%g %g %g\n", sum, grid.values[1], lanes[0][0]);
}
// expect-kernel constants: by_rep.read=160
// expect-total: uncounted=0
