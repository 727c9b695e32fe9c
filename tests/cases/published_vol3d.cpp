// Volumes of hexahedral zones as three triple products. The kernel's figures are those published
// for Apps_VOL3D of the RAJA Performance Suite: 100^3 zones in a padded mesh of 104^3 nodes.
// expect-kernel vol3d: reps=1 launches=1 iterations=1103022 flops=79417584
// expect-kernel vol3d: fp64.add=18751374 fp64.sub=29781594 fp64.mult=30884616 fp64.load=39708792 fp64.store=1103022
// expect-kernel vol3d: int64.copy=1 int64.preinc=1103022 int64.lt=1103023 ptr.add=40811835 ptr.bit_lsh=40811835
// expect-kernel vol3d: by_launch.read=26734632 by_launch.written=8824176 by_launch.touched=35558808
// expect-kernel vol3d: by_rep.read=26734632 by_rep.written=8824176 by_rep.touched=35558808
// expect-total: allocations.count=4 allocations.bytes=35995648
#include <cstdint>
#include <cstdio>

using Index = std::int64_t;

struct Vec { double x, y, z; };
struct Corner { const double *x, *y, *z; };

static Corner shifted(Corner c, Index by) { return {c.x + by, c.y + by, c.z + by}; }  // expect: hits=7 ptr.add=21
static Vec edge(Corner to, Corner from, Index zone) {
  return {to.x[zone] - from.x[zone], to.y[zone] - from.y[zone], to.z[zone] - from.z[zone]};  // expect: hits=6618132 fp64.sub=19854396 fp64.load=39708792
}
static Vec sum(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
static double triple(Vec a, Vec b, Vec c) {
  return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);  // expect: hits=3309066 flops=46326924 fp64.load=0
}

// opcount: kernel vol3d
static void volumes(Corner c0, double* volume, Index row, Index plane, Index first, Index end) {
  const Corner c1 = shifted(c0, 1), c2 = shifted(c0, row), c3 = shifted(c1, row);
  const Corner c4 = shifted(c0, plane), c5 = shifted(c1, plane), c6 = shifted(c2, plane), c7 = shifted(c3, plane);
  for (Index zone = first; zone < end; ++zone) {
    const Vec a = edge(c7, c1, zone), b = edge(c7, c2, zone), c = edge(c7, c4, zone);
    const Vec d = edge(c3, c0, zone), e = edge(c5, c0, zone), f = edge(c6, c0, zone);
    volume[zone] = (triple(sum(a, f), b, d) + triple(sum(b, e), c, f) + triple(sum(c, d), a, e)) * (1.0 / 12);
  }
}

int main() {
  const Index row = 104, plane = row * row, nodes = plane * row, diagonal = 1 + row + plane;
  double *x = new double[nodes], *y = new double[nodes], *z = new double[nodes], *volume = new double[nodes];
  for (Index k = 0; k < nodes; ++k) x[k] = k % row, y[k] = k / row % row, z[k] = k / plane;
  volumes({x, y, z}, volume, row, plane, diagonal, 102 * diagonal + 1);
  std::printf("%.17g\n", volume[50 * diagonal]);
  delete[] x, delete[] y, delete[] z, delete[] volume;
}
