// A closed kernel calls only functions of its own unit, so its counters tell all about it but its footprint.
// At --level=ops its probe announces few of its reps, and the others are credited from the counters.
#pragma once
#include "scopes/kernel.h"

namespace opcount::runtime {

/// The closed kernel that holds the counter, or null. Both need the lock.
Kernel* closed_kernel_of(Unit& unit, unsigned counter);

/// For the steps that a thread took outside that kernel's reps.
void credit_unannounced(Unit& unit, unsigned counter, std::uint64_t steps, unsigned thread);

}  // namespace opcount::runtime
