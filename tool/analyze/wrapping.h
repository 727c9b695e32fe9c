// --wrap=all: retypes a function's scalar and pointer locals to opcount::Scalar and opcount::Ptr.
#pragma once
#include <set>
#include <vector>

#include "analyze/patterns.h"

namespace opcount {

struct Wrapping {
  /// The declarations and operators that the wrappers count, and that the plan must leave out.
  llvm::DenseSet<const void*> counted;
  std::set<unsigned> tokens;  ///< Where a retyped variable is declared or named.

  bool counts_itself(const void* node) const { return counted.contains(node); }
  bool touches(TokenRange range) const {
    return tokens.lower_bound(range.first) != tokens.upper_bound(range.last);
  }
};

/// A variable is retyped only if every use of it keeps its meaning.
Wrapping wrap_locals(const clang::FunctionDecl& function, const Unit& unit, const Patterns& patterns,
                     std::vector<Edit>& edits);

}  // namespace opcount
