// A local array is in a footprint only if it is older than the rep.
// expect-kernel inner: reps=2 by_rep.read=128 by_rep.written=64
// expect-kernel whole: reps=1 by_rep.read=0 by_rep.written=8
// expect-kernel row: reps=4 by_rep.read=64
#include <array>
#include <cstdio>

double result[1];

template <class T, int N>
T gather() {
  T older[N] = {1, 2, 3, 4};
  for (int rep = 0; rep < 2; ++rep) {
    T of_this_trip[N] = {};
    // opcount: kernel inner
    for (int i = 0; i < N; ++i) {
      T younger[2] = {older[i], of_this_trip[i]};
      older[i] = younger[0] + younger[1];
    }
  }
  return older[3];
}

// opcount: kernel whole
void whole() {
  double own[4] = {};
  for (int i = 1; i < 4; ++i) own[i] = own[i - 1] + 1;
  result[0] = own[3];
}

// opcount: kernel row
double sum_of(const double* row) { return row[0] + row[1]; }

int main() {
  whole();
  static std::array<double, 2> rows[2];
  for (const auto row : rows) result[0] += sum_of(row.data());
  for (double row[2] = {}; row[0] < 2; ++row[0]) result[0] += sum_of(row);
  std::printf("%g %g\n", gather<double, 4>(), result[0]);
}
