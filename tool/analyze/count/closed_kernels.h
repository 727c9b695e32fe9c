// A kernel is closed if the tool knows every counter that its reps can step.
#pragma once
#include <set>

#include "analyze/effects/effects.h"

namespace opcount {

/// Every call to counted code in its reps; none if it is not closed.
std::optional<std::set<KernelCall>> calls_if_closed(const clang::Stmt& kernel, const Unit& unit,
                                                    EffectAnalysis& effects);

}  // namespace opcount
