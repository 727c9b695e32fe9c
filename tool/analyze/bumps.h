// Steps that are written in a loop's body, as in `*to++ = *from++`.
#pragma once
#include <vector>

#include "analyze/unit.h"

namespace opcount {

/// The assignments to a variable that might as well end each trip: nothing else in the body changes that
/// variable, and nothing reads its new value.
std::vector<const clang::Expr*> bumps_in(const clang::Stmt& body);

}  // namespace opcount
