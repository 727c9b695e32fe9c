// Which functions are only ever called inside a launch. Their loops need not announce themselves, and that
// call, though it is never made, would keep the compiler from holding values in registers.
#pragma once
#include "plan/plan.h"

namespace opcount {

/// Whether its body certainly runs in a launch, if a rep is open.
bool opens_launch(const Loop& loop);

/// By their bodies.
std::set<TokenRange> functions_inside_launches(const Plan& plan);

}  // namespace opcount
