// Finds the functions that need no probe at their entry, since the counters of their callers already say how
// often they ran. A loop that calls only these then steps no counter in memory.
#pragma once
#include "analyze/escape/callers.h"
#include "plan/plan.h"

namespace opcount {

/// The body that this call enters at run time, or an empty range if that is not certain.
TokenRange body_entered_by(const clang::CallExpr& call, const Unit& unit);

/// Sets `Root::is_counted_by_callers`, once the rest of the plan is made.
void find_entries_counted_by_callers(const Unit& unit, Callers& callers, Plan& plan);

}  // namespace opcount
