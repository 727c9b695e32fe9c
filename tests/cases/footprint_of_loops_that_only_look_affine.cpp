// Loops whose accesses look affine, or whose trips look known, and are not.
// expect-kernel early_exit: by_rep.read=48 by_rep.written=40
// expect-kernel skipped_trips: by_rep.read=80 by_rep.written=72
// expect-kernel wrapping_index: by_rep.read=2048
// expect-kernel wrapping_unsigned: by_rep.read=32
// expect-kernel bound_is_overwritten: iterations=3 by_rep.written=12 by_rep.read=4
// expect-kernel base_is_overwritten: by_rep.read=16 by_rep.written=8
// expect-kernel variable_has_alias: by_rep.written=80
// expect-kernel backwards: by_rep.read=272 by_rep.written=272 by_rep.touched=544
// expect-kernel empty: launches=2 iterations=0 by_rep.touched=0
// expect-kernel moving_arrays: reps=6 by_rep.read=480
#include <cstdio>

double a[300], b[300];
int bounds[8] = {0, 0, 8};
double* row = a;

// opcount: kernel moving_arrays
double sum_of(const double* values) {
  double sum = 0;
  for (int i = 0; i < 10; ++i) sum += values[i];
  return sum;
}

int main(int argc, char**) {
  const int n = 9 + argc;
  double sum = 0;
  a[5] = 1;
  // opcount: kernel early_exit
  for (int i = 0; i < n; ++i) {
    if (a[i] > 0) break;
    b[i] = 2;
  }
  // opcount: kernel skipped_trips
  for (int i = 0; i < n; ++i) {
    if (a[i] > 0) continue;
    b[i] = 2;
  }
  // opcount: kernel wrapping_index
  for (int i = 0; i < 100 * n; ++i) sum += a[static_cast<unsigned char>(i + 250)];
  // opcount: kernel wrapping_unsigned
  for (unsigned i = -2; i != 2; ++i) sum += a[i + 2];
  int* const written = bounds;
  // opcount: kernel bound_is_overwritten
  for (int i = 0; i < bounds[2]; ++i) written[i] = 0;
  double** const where = &row;
  // opcount: kernel base_is_overwritten
  for (int i = 0; i < 2 * argc; ++i) sum += row[i], *where = a + 100;
  int j = 0;
  const int* const alias = &j;
  // opcount: kernel variable_has_alias
  for (j = 0; j < n; ++j) b[*alias] = 1;
  // opcount: kernel backwards
  for (int i = 10 * n; i > 0; i -= 3) b[200 - 2 * i] = a[i];
  // opcount: kernel empty
  {
    for (int i = n; i < n; ++i) b[i] = a[0];
    for (long i = 0; i > n; --i) b[i] = a[0];
  }
  for (int rep = 0; rep < 6; ++rep) sum += sum_of(rep % 2 ? a + rep : b);
  std::printf("%g\n", sum);
}
