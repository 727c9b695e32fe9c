// Which code can be copied, and which functions can be given a second branch that only samples.
#pragma once
#include "analyze/effects.h"

namespace opcount {

template <class... Kinds>
bool holds(const clang::Stmt* code) {
  bool found = false;
  for_each_node(code, false, [&](const clang::Stmt& node) { found |= llvm::isa<Kinds...>(node); });
  return found;
}

bool can_be_copied(const clang::Stmt& code, const Unit& unit);

/// What that branch returns, as code; none if the function cannot have one.
std::optional<std::string> result_of_sampling(const clang::FunctionDecl& function, const Unit& unit,
                                              EffectAnalysis& effects);

/// The only call to counted code in a full expression, accessors apart. Any other could run between the offer
/// to the callee and its call.
const clang::CallExpr* sole_call_in(const clang::Stmt* code, EffectAnalysis& effects);

}  // namespace opcount
