// A gamma-law equation of state in two sweeps over the zones of a mesh, as hydrodynamics codes have it:
// first the compression term, then the pressure with its cut-offs.
// Usage: pressure [ELEMENTS [REPS]]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Material {
  double gamma;
  double pressure_cutoff;  // Anything smaller is noise.
  double pressure_floor;
  double void_volume;  // A zone that has expanded this far holds no pressure.
};

struct Zones {
  explicit Zones(long n) : count(n), compression(n), volume(n), energy(n), stiffness(n), pressure(n) {}

  long count;
  std::vector<double> compression, volume, energy, stiffness, pressure;
};

// opcount: kernel pressure
void update_pressure(Zones& zones, Material material) {
  const long n = zones.count;
  const double* compression = zones.compression.data();
  const double* volume = zones.volume.data();
  const double* energy = zones.energy.data();
  double* stiffness = zones.stiffness.data();
  double* pressure = zones.pressure.data();

  const double gruneisen = material.gamma - 1.0;
  for (long i = 0; i < n; ++i) {
    stiffness[i] = gruneisen * (1.0 + compression[i]);
  }

  for (long i = 0; i < n; ++i) {
    double p = stiffness[i] * energy[i];
    if (std::fabs(p) < material.pressure_cutoff || volume[i] >= material.void_volume) p = 0.0;
    if (p < material.pressure_floor) p = material.pressure_floor;
    pressure[i] = p;
  }
}

int main(int argc, char** argv) {
  const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000000;
  const long reps = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 200;
  if (n < 1 || reps < 1) {
    std::fprintf(stderr, "usage: %s [ELEMENTS [REPS]], both positive\n", argv[0]);
    return 2;
  }

  const Material gas = {1.4, 1e-3, -0.05, 1.45};
  Zones zones(n);
  for (long i = 0; i < n; ++i) {
    zones.volume[i] = 0.5 + 0.001 * (i % 1000);
    zones.compression[i] = 1.0 / zones.volume[i] - 1.0;
    zones.energy[i] = 0.002 * (i % 1500) - 0.25;
  }

  double checksum = 0.0;
  for (long rep = 0; rep < reps; ++rep) {
    // Heating one zone and reading it back makes every rep matter.
    const long probe = rep * 7919 % n;
    zones.energy[probe] += 0.5;
    update_pressure(zones, gas);
    checksum += zones.pressure[probe];
  }

  for (const double p : zones.pressure) checksum += p;
  std::printf("pressure: elements=%ld reps=%ld checksum=%.17g\n", n, reps, checksum);
}
