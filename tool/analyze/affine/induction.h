// How an address goes with the trips of one loop.
#pragma once
#include "analyze/affine/polynomial.h"
#include "plan/shortcuts.h"

namespace opcount {

struct Induction {
  /// A variable that every trip moves by the same step.
  struct Variable {
    Polynomial step;
    std::optional<Symbol> widened;  ///< Its 32 bits, where the loop's test stops it before they wrap.
  };

  Symbols::Time start = 0;               ///< Of the loop.
  std::map<Symbol, Variable> variables;  ///< By their values as a trip begins.

  /// None unless the address is affine in the trips.
  std::optional<Stride> stride_of(const Polynomial& address, const Symbols& symbols) const;
  /// The terms that the loop does not change.
  Polynomial fixed_part_of(Polynomial address, const Symbols& symbols) const;
};

}  // namespace opcount
