// Estimates against counts, side by side.
#pragma once
#include "compare/estimates.h"
#include "compare/verdict.h"

namespace opcount {

struct CheckOptions {
  double tolerance = 0;    ///< In percent of the estimate.
  bool strict = false;     ///< Uncounted code fails the check.
  bool by_launch = false;  ///< The Bytes columns stand for the LoopBytes ones.
  bool skip_absent = false;
};

/// An incomplete run never passes. In a run without kernels, a row named "total" is for the whole run. Throws
/// InputError if there is nothing to compare, or if a name may mean several kernels.
Verdict check(const Profile& profile, const Estimates& estimates, const CheckOptions& options);

}  // namespace opcount
