// A loop statement -> the part it plays in a kernel.
#pragma once
#include "analyze/effects/effects.h"

namespace opcount {

/// Of a loop that no team shares. A mark at `first_token` outranks its shape.
LoopRole role_of(const clang::Stmt& loop, unsigned first_token, const Unit& unit, const Patterns& patterns,
                 EffectAnalysis& effects);

/// The role that serves two instantiations of one loop.
LoopRole merged_role(LoopRole a, LoopRole b);

}  // namespace opcount
