// A run is what a probe noted of an affine access in one execution of its loop.
#pragma once
#include "shadow/shadow.h"

namespace opcount::runtime {

/// Marks the bytes of all its trips, of which it has at least one.
void add_run(Shadow& shadow, const __opcount_unit& code, const __opcount_run& run, unsigned place);

}  // namespace opcount::runtime
