// An accessor notes its accesses for the loop that calls it.
// case: flags=-Wall,-Wextra,-Werror
// expect-kernel by_reference: fp64.load=192 fp64.store=96 int64.mult=288 by_rep.read=832 by_rep.written=768
// expect-kernel by_value: fp64.load=10 by_rep.read=96
// expect-kernel conditional: fp64.load=12 by_rep.read=112
// expect-kernel no_trips: fp64.load=0 by_rep.read=8
// expect-kernel indirect: fp64.load=10 int32.load=10 by_rep.read=80
// expect-kernel width: reps=11
// expect-function Grid::rows: calls=1
#include <cstdio>

struct Grid {
  double* data;
  long columns;
  double& operator()(long row, long column) { return data[index(row, column)]; }
  double at(const long& row, const long& column) const { return data[row * columns + column]; }
  long index(long row, long column) const { return row * columns + column; }
  // opcount: kernel width
  long width() const { return columns; }
  long rows() const { return columns - 10; }
};

double first[100], second[100];
int order[10] = {0, 0, 1, 1, 2, 2, 0, 1, 2, 0};
Grid in{first, 10}, out{second, 10};

int main() {
  double sum = 0;
  // opcount: kernel by_reference
  for (long i = 0; i < 96; ++i) out(0, i) = in(0, i) + in(0, i + 4);
  // opcount: kernel by_value
  for (long i = 0; i < 10; ++i) sum += in.at(i, 9 - i);
  // opcount: kernel conditional
  for (long i = 0; i < 10; ++i) {
    sum += in.at(0, i);
    if (i > 7) sum += in.at(5, i);
  }
  // opcount: kernel no_trips
  for (long i = 0; i < in.rows(); ++i) sum += in(i, 0);
  // opcount: kernel indirect
  for (long i = 0; i < 10; ++i) sum += in.at(order[i], 0);
  // opcount: kernel kernel_in_header
  for (long i = 0; i < in.width(); ++i) sum += first[i];
  std::printf("%g\n", sum);
}
