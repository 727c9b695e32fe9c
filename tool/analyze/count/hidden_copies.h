// Copies and comparisons of numbers that have no text: a container's, and those that the compiler writes.
#pragma once
#include "analyze/unit.h"

namespace opcount {

/// A standard container's constructor or `insert` that copies numbers from another container or a range,
/// or a defaulted copy that holds such a call.
bool copies_elements(const clang::FunctionDecl& function, const Unit& unit);

/// A defaulted comparison, or a defaulted copy that is not trivial, of a class with numbers as members.
bool handles_members(const clang::FunctionDecl& function);

}  // namespace opcount
