// A kernel is closed if the tool knows every counter that its reps can step.
#pragma once
#include <set>

#include "analyze/effects.h"

namespace opcount {

/// The bodies of the functions that a closed kernel calls; none if it is not closed.
std::optional<std::set<TokenRange>> callees_if_closed(const clang::Stmt& kernel, const Unit& unit,
                                                      EffectAnalysis& effects);

}  // namespace opcount
