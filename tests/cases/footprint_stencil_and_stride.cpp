// Overlapping reads count once, and the gaps of a stride not at all.
#include <cstdio>
#include <vector>

int main() {
  const int rows = 10, columns = 12;
  std::vector<double> in(rows * columns), out(rows * columns);
  for (int i = 0; i < rows * columns; ++i) in[i] = i * i % 11;
  const double* u = in.data();
  double* v = out.data();
  // opcount: kernel stencil
  for (int i = 1; i < rows - 1; ++i) {
    for (int j = 1; j < columns - 1; ++j) {
      int at = i * columns + j;
      v[at] = 0.25 * (u[at - 1] + u[at + 1] + u[at - columns] + u[at + columns]);  // expect: fp64.load=320 flops=320
    }
  }
  double sum = 0.0;
  // opcount: kernel strided
  for (int i = 0; i < rows * columns; i += 7) sum += v[i];
  // opcount: kernel triangle
  for (int i = rows - 1; i >= 0; --i)
    for (int j = 0; j <= i; ++j) sum += u[i * columns + j] - u[j * columns + j];
  std::printf("%.2f\n", sum);
}
// The stencil reads all 120 cells but the four corners.
// expect-kernel stencil: reps=1 launches=1 iterations=80 bytes_loaded=2560 bytes_stored=640
// expect-kernel stencil: by_rep.read=928 by_rep.written=640 by_rep.touched=1568 by_launch.touched=1568
// expect-kernel strided: launches=1 iterations=18 by_rep.read=144 by_rep.touched=144
// expect-kernel triangle: launches=1 iterations=55 bytes_loaded=880 by_rep.read=440
