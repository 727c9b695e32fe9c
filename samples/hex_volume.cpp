// The volumes of the hexahedral zones of a structured, distorted mesh: many flops for each byte moved.
// Usage: hex_volume [ELEMENTS [REPS]]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Vec3 {
  double x, y, z;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

inline double triple_product(Vec3 a, Vec3 b, Vec3 c) {
  return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
}

// The mesh has n zones, and so n + 1 nodes, along each axis.
// opcount: kernel hex_volume
void hex_volumes(double* volume, const double* x, const double* y, const double* z, long n) {
  const long row = n + 1;
  const long plane = row * row;
  const auto node = [=](long at) { return Vec3{x[at], y[at], z[at]}; };

  for (long k = 0; k < n; ++k) {
    for (long j = 0; j < n; ++j) {
      for (long i = 0; i < n; ++i) {
        // The bits of a corner's number say whether it lies further along i, j and k.
        const long low = k * plane + j * row + i;
        const long high = low + plane;
        const Vec3 p0 = node(low), p1 = node(low + 1), p2 = node(low + row), p3 = node(low + row + 1);
        const Vec3 p4 = node(high), p5 = node(high + 1), p6 = node(high + row), p7 = node(high + row + 1);

        // Exact for a trilinear zone, whose faces need not be flat.
        const double sum = triple_product((p7 - p1) + (p6 - p0), p7 - p2, p3 - p0) +
                           triple_product(p6 - p0, (p7 - p2) + (p5 - p0), p7 - p4) +
                           triple_product(p7 - p1, p5 - p0, (p7 - p4) + (p3 - p0));
        volume[(k * n + j) * n + i] = sum / 12.0;
      }
    }
  }
}

int main(int argc, char** argv) {
  const long elements = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000000;
  const long reps = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 35;
  if (elements < 1 || reps < 1) {
    std::fprintf(stderr, "usage: %s [ELEMENTS [REPS]], both positive\n", argv[0]);
    return 2;
  }

  const long n = std::lround(std::cbrt(elements));
  const long row = n + 1;
  const long nodes = row * row * row;
  const double spacing = 1.0 / n;
  std::vector<double> x(nodes), y(nodes), z(nodes), volume(n * n * n);
  for (long k = 0, at = 0; k < row; ++k) {
    for (long j = 0; j < row; ++j) {
      for (long i = 0; i < row; ++i, ++at) {
        x[at] = spacing * (i + 0.05 * ((j + k) % 4));
        y[at] = spacing * (j + 0.05 * ((k + i) % 4));
        z[at] = spacing * (k + 0.05 * ((i + j) % 4));
      }
    }
  }

  double checksum = 0.0;
  for (long rep = 0; rep < reps; ++rep) {
    // Moving one node and reading one zone back makes every rep matter.
    x[rep % nodes] += 0.001 * spacing;
    hex_volumes(volume.data(), x.data(), y.data(), z.data(), n);
    checksum += volume[rep % volume.size()];
  }

  for (const double v : volume) checksum += v;
  std::printf("hex_volume: elements=%ld reps=%ld checksum=%.17g\n", n * n * n, reps, checksum);
}
