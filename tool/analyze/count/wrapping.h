// --wrap=all: rewrites the uses of a function's retyped locals, so that their operators count themselves.
#pragma once
#include <set>
#include <vector>

#include "analyze/patterns.h"

namespace opcount {

struct Wrapping {
  /// The operators that the wrappers count, and that the plan must leave out.
  llvm::DenseSet<const void*> counted;

  bool counts_itself(const void* node) const { return counted.contains(node); }
};

/// Where a wrapper's operator could differ from the built-in one, the variable is unwrapped instead.
Wrapping wrap_locals(const clang::FunctionDecl& function, const Unit& unit, const Patterns& patterns,
                     std::vector<Edit>& edits);

}  // namespace opcount
