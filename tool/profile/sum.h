// The arithmetic of merging: which entries are the same, and how their figures combine.
#pragma once
#include "profile/profile.h"

namespace opcount {

/// Adds the figures of `part` to `sum`, whose lists are and stay sorted. No count depends on the order
/// of the parts; of two roofs for one machine, the later is kept. Ranks and shares are left to the caller.
/// Throws ValueError if a count overflows.
void add_profile(Profile& sum, const Profile& part);

}  // namespace opcount
