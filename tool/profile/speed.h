// A kernel's native speed, and the roof that limits it.
#pragma once
#include "profile/profile.h"

namespace opcount {

/// One thing that the kernel needs of the machine: its flops, or its bytes from one level.
struct Demand {
  std::string name;    ///< "fp64" or another type, "L1", "L2" ... or "memory".
  double amount = 0;   ///< Flops or bytes, over all reps.
  double seconds = 0;  ///< What that takes at the roof's rate; 0 without roofs.
};

struct Speed {
  const Roofs* roofs = nullptr;  ///< Null if the profile has none that suit the kernel.
  double seconds = 0;            ///< Native, over all reps; 0 if it was not timed. Never an emulated time.
  Demand flops;
  /// From the first cache outwards; the last is memory. Without `traffic`, memory is the only one.
  std::vector<Demand> bytes;
  bool is_simulated = false;  ///< Otherwise the bytes are those of its footprints, or else of its accesses.

  /// The demand that takes longest at its roof. Null without roofs, or without any work.
  const Demand* bound() const;
  /// The level that takes longest at its roof, or memory. The kernel's GB/s and intensity are of this one.
  const Demand& slowest_level() const;
};

/// Valid as long as the profile.
Speed speed_of(const KernelCounts& kernel, const Profile& profile);

}  // namespace opcount
