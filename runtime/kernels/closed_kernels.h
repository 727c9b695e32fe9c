// Credits a closed kernel with the reps that its probe did not announce, from its counters alone.
#pragma once
#include "kernels/frames.h"

namespace opcount::runtime {

/// The kernel of a unit's mark, which is entered on its first rep.
Kernel& kernel_of(Unit& unit, unsigned index);

/// For the steps of a counter that were taken outside every rep. Returns the closed kernel that holds it, if
/// any.
Kernel* credit_unannounced(Unit& unit, unsigned counter, std::uint64_t steps);

}  // namespace opcount::runtime
