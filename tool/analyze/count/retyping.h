// --wrap=all: which of a function's locals can become opcount::Scalar or opcount::Ptr, and their new
// declarations.
#pragma once
#include <vector>

#include "analyze/patterns.h"

namespace opcount {

using Retyped = llvm::SmallPtrSet<const clang::VarDecl*, 16>;

/// A variable is retyped only if each use of it is an expression that can be rewritten.
Retyped retype_locals(const clang::FunctionDecl& function, const Unit& unit, std::vector<Edit>& edits);

/// The built-in numbers for which the wrappers are defined.
bool is_wrappable_number(clang::QualType type);

}  // namespace opcount
