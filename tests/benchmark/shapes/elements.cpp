// Finite elements: each gathers its nodes into local arrays, which helpers work on, and scatters a result.
#include "../kernels/driver.h"

namespace {

constexpr int corners = 4;

struct Point {
  double x, y, z;
};

struct Domain {
  std::vector<Point> points;
  std::vector<double> masses;
  std::vector<int> nodes;

  const int* nodes_of(long element) const { return &nodes[corners * element]; }
  double& mass(int node) { return masses[node]; }
};

void load_edges(const Domain& domain, const int* nodes, double edges[3][3]) {
  const Point& origin = domain.points[nodes[0]];
  for (int edge = 0; edge < 3; ++edge) {
    const Point& end = domain.points[nodes[edge + 1]];
    edges[edge][0] = end.x - origin.x;
    edges[edge][1] = end.y - origin.y;
    edges[edge][2] = end.z - origin.z;
  }
}

double volume_of(const double m[3][3]) {
  return (m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
          m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
          m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0])) /
         6;
}

// opcount: kernel elements
[[gnu::noinline]] void lump_masses(Domain& domain, long elements) {
  for (long element = 0; element < elements; ++element) {
    double edges[3][3];
    const int* const nodes = domain.nodes_of(element);
    load_edges(domain, nodes, edges);
    const double share = volume_of(edges) / corners;
    for (int corner = 0; corner < corners; ++corner) domain.mass(nodes[corner]) += share;
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {200000, 300});
  constexpr int row = 50, layer = row * row;
  const long points = size.elements + layer;
  const std::vector<double> coordinates = noise<double>(3 * points);
  Domain domain{{}, std::vector<double>(points), {}};
  for (long at = 0; at < 3 * points; at += 3)
    domain.points.push_back({coordinates[at], coordinates[at + 1], coordinates[at + 2]});
  for (int first = 0; first < size.elements; ++first)
    domain.nodes.insert(domain.nodes.end(), {first, first + 1, first + row, first + layer});
  for (long rep = 0; rep < size.reps; ++rep) lump_masses(domain, size.elements);
  print_result(size, domain.masses);
}
