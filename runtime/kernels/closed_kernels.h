// Credits a closed kernel with the reps that its probe did not announce, from its counters alone.
#pragma once
#include "kernels/frames.h"

namespace opcount::runtime {

/// The kernel of a unit's mark, which is entered on its first rep.
Kernel& kernel_of(Unit& unit, unsigned index);

/// For the steps of a counter that a thread took outside every rep, which count if a closed kernel holds it.
void credit_unannounced(Unit& unit, unsigned counter, std::uint64_t steps, unsigned thread);

}  // namespace opcount::runtime
