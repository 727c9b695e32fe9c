// Finding work that the source could do without: repeated and loop-invariant accesses, invariant divisions,
// and values that are never used. It reads one function at a time, and takes differently named arrays not to
// overlap.
#pragma once
#include <map>
#include <vector>

#include "analyze/effects/effects.h"
#include "plan/advice.h"

namespace opcount {

class Adviser {
 public:
  Adviser(const Unit& unit, const Patterns& patterns, EffectAnalysis& effects)
      : unit_(unit), patterns_(patterns), effects_(effects) {}

  /// Once for each instantiation.
  void read(const clang::FunctionDecl& function);

  /// What holds in every instantiation that was read.
  std::vector<Advice> advice() const;

 private:
  const Unit& unit_;
  const Patterns& patterns_;
  EffectAnalysis& effects_;
  std::map<TokenRange, std::vector<Advice>> by_body_;
};

/// Appends the repeated and loop-invariant accesses and divisions to `found`.
void find_needless_accesses(const clang::Stmt& body, const Unit& unit, EffectAnalysis& effects,
                            std::vector<Advice>& found);

/// Appends the values that are computed for a local and never read.
void find_unused_values(const clang::Stmt& body, const Unit& unit, EffectAnalysis& effects,
                        std::vector<Advice>& found);

/// The expression as written, in backquotes.
std::string quoted(const clang::Expr& expression, const Unit& unit);

}  // namespace opcount
