// Accesses through std::vector members.
#include "driver.h"

struct Particles {
  std::vector<double> position, velocity, force;

  // opcount: kernel vectors
  [[gnu::noinline]] void advance(double dt) {
    for (std::size_t i = 0; i < position.size(); ++i) {
      velocity[i] += dt * force[i];
      position[i] += dt * velocity[i];
    }
  }
};

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 400});
  Particles particles{noise<double>(size.elements), noise<double>(size.elements),
                      noise<double>(size.elements)};
  for (long rep = 0; rep < size.reps; ++rep) particles.advance(1e-3);
  print_result(size, particles.position);
}
