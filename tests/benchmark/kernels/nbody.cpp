// All-pairs gravity over an array of structs. ELEMENTS is the number of pairs.
#include <cmath>

#include "driver.h"

struct Body {
  double x, y, z, mass, vx, vy, vz;
};

// opcount: kernel nbody
void accelerate(Body* bodies, long n, double dt) {
  for (long i = 0; i < n; ++i) {
    double ax = 0, ay = 0, az = 0;
    for (long j = 0; j < n; ++j) {
      const double dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y,
                   dz = bodies[j].z - bodies[i].z;
      const double squared = dx * dx + dy * dy + dz * dz + 1e-3;
      const double pull = bodies[j].mass / (squared * std::sqrt(squared));
      ax += pull * dx, ay += pull * dy, az += pull * dz;
    }
    bodies[i].vx += dt * ax, bodies[i].vy += dt * ay, bodies[i].vz += dt * az;
  }
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 50});
  const long n = std::lround(std::sqrt(size.elements));
  std::vector<double> values = noise<double>(3 * n);
  std::vector<Body> bodies(n);
  for (long i = 0; i < n; ++i) bodies[i] = {values[i], values[n + i], values[2 * n + i], 1, 0, 0, 0};
  for (long rep = 0; rep < size.reps; ++rep) accelerate(bodies.data(), n, 1e-3);
  for (long i = 0; i < n; ++i) values[i] = bodies[i].vx * bodies[i].vy + bodies[i].vz;
  print_result(size, values);
}
