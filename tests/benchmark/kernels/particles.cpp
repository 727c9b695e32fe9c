// Moving particles that are structs: a range-for around a loop over three components.
#include "driver.h"

struct Particle {
  double position[3], velocity[3], mass;
};

// opcount: kernel particles
[[gnu::noinline]] void drift(std::vector<Particle>& particles, double step) {
  for (Particle& particle : particles)
    for (int axis = 0; axis < 3; ++axis) particle.position[axis] += step * particle.velocity[axis];
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {200000, 600});
  std::vector<double> values = noise<double>(size.elements);
  std::vector<Particle> particles;
  particles.reserve(size.elements);
  for (const double value : values) particles.push_back({{0, 0, 0}, {value, 1, -value}, 1});
  for (long rep = 0; rep < size.reps; ++rep) drift(particles, 0.01);
  for (long i = 0; i < size.elements; ++i) values[i] = particles[i].position[0];
  print_result(size, values);
}
