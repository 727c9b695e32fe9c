// A `for` loop -> the accesses whose addresses are known before it runs, so that they need no probe inside.
#pragma once
#include "analyze/effects.h"

namespace opcount {

/// `loop` must run every trip to its end. Nothing if the number of trips cannot be found beforehand, by
/// running a copy of the header alone. `function` is the one that holds it.
std::optional<Sweeps> find_sweeps(const clang::ForStmt& loop, const clang::FunctionDecl& function,
                                  const Unit& unit, EffectAnalysis& effects);

}  // namespace opcount
