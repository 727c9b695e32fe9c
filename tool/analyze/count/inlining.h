// Whether a unit's calls reach its own copy of a function, or can be made to. Another unit's copy has other
// counters and other probes.
#pragma once
#include "analyze/unit.h"
#include "plan/plan.h"

namespace opcount {

/// None if forcing it inline could change what the program means.
std::optional<Inlining> inlining_of(const clang::FunctionDecl& function, const Unit& unit);

/// Whether the program can have no other copy of it.
bool is_defined_once(const clang::FunctionDecl& function, const Unit& unit);

/// Whether another would take its place if the unit were built for a shared library.
bool can_be_preempted(const clang::FunctionDecl& function);

}  // namespace opcount
