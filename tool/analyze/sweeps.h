// Finds the accesses of a loop that can be marked outside it.
#pragma once
#include "analyze/courses.h"
#include "plan/sweeps.h"

namespace opcount {

/// The loop must run each trip to its end. The functions that are to sample themselves are added to
/// `callees`.
Sweeps find_sweeps(const SweptLoop& swept, const Unit& unit, EffectAnalysis& effects, Callees& callees);

}  // namespace opcount
