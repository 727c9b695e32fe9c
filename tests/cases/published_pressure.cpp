// An equation-of-state update in two sweeps. The kernel's figures are those published for
// Apps_PRESSURE of the RAJA Performance Suite at one million zones.
// expect-kernel pressure: reps=1 launches=2 iterations=2000000 flops=3000000
// expect-kernel pressure: fp64.add=1000000 fp64.mult=2000000 fp64.abs=1000000 fp64.lt=2000000 fp64.ge=1000000
// expect-kernel pressure: fp64.load=4000000 fp64.store=2000000 fp64.assign=5000000
// expect-kernel pressure: int64.copy=2 int64.preinc=2000000 int64.lt=2000002 ptr.add=6000000 ptr.bit_lsh=6000000
// expect-kernel pressure: by_launch.read=32000000 by_launch.written=16000000 by_launch.touched=48000000
// expect-kernel pressure: by_rep.read=32000000 by_rep.written=16000000 by_rep.touched=40000000 by_rep.atomic=0
// expect-total: allocations.count=5 allocations.bytes=40000000
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define BULK_FACTOR(z) bulk[z] = gamma * (squeeze[z] + 1.0)
#define CLAMPED_PRESSURE(z)                     \
  double value = bulk[z] * energy[z];           \
  if (std::fabs(value) < cutoff) value = 0.0;   \
  if (volume[z] >= largest_volume) value = 0.0; \
  if (value < lowest) value = lowest;           \
  pressure[z] = value

static double* filled(std::int64_t zones, double value) {
  double* data = static_cast<double*>(std::malloc(zones * sizeof(double)));
  for (std::int64_t z = 0; z < zones; ++z) data[z] = value;
  return data;
}

int main() {
  const std::int64_t zones = 1000000;
  const double gamma = 0.4, cutoff = 0.1, largest_volume = 2.0, lowest = 0.05;
  double *squeeze = filled(zones, 0.25), *energy = filled(zones, 0.125), *volume = filled(zones, 3.0);
  double *bulk = filled(zones, 0.0), *pressure = filled(zones, 0.0);

  // opcount: kernel pressure
  {
    for (std::int64_t z = 0; z < zones; ++z) {  // expect: hits=1 int64.copy=1 int64.preinc=1000000 int64.lt=1000001
      BULK_FACTOR(z);  // expect: hits=1000000 ptr.add=2000000 fp64.load=1000000 fp64.store=1000000 fp64.add=1000000 fp64.mult=1000000
    }
    for (std::int64_t z = 0; z < zones; ++z) {
      CLAMPED_PRESSURE(z);  // expect: hits=1000000 ptr.add=4000000 fp64.load=3000000 fp64.store=1000000 fp64.assign=4000000 fp64.lt=2000000
    }
  }

  std::printf("%.17g %.17g\n", bulk[7], pressure[zones - 1]);
  std::free(squeeze), std::free(energy), std::free(volume), std::free(bulk), std::free(pressure);
}
