// Whether a function can be forced inline without changing what the program means.
#pragma once
#include "analyze/unit.h"
#include "plan/plan.h"

namespace opcount {

std::optional<Inlining> inlining_of(const clang::FunctionDecl& function, const Unit& unit);

}  // namespace opcount
