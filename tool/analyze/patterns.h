// What only the written form of the code shows, before any template is instantiated.
#pragma once
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyze/unit.h"
#include "plan/plan.h"

namespace opcount {

struct Patterns {
  /// An expression or a type that depends on a template argument.
  struct Dependent {
    TokenRange expansion;          ///< Where its pack is expanded, if it has one.
    bool can_be_named = false;     ///< In `decltype`, before its statement.
    unsigned newest_variable = 0;  ///< The token that declares the last of the variables that it names.
  };

  /// By the first token of a statement, or of a function's body.
  std::multimap<unsigned, const Mark*> marks;
  std::vector<TokenRange> skipped;
  std::map<TokenRange, Dependent> expressions;
  std::map<unsigned, TokenRange> variable_types;  ///< Dependent ones, by the token of the variable's name.
  std::set<TokenRange> short_circuited;           ///< The operands of a fold over `&&` or `||`.
  std::vector<std::string> warnings;

  const Mark* mark_at(unsigned token, Mark::Kind kind) const;
  bool marks_kernel_in(TokenRange range) const;
  bool is_skipped(unsigned token) const;
};

/// Also tells `unit` of the folds.
Patterns find_patterns(Unit& unit);

/// The template parameters that code in `function` can name, and their keys in this instantiation.
std::map<Feature, std::vector<TypeKey>> parameter_features(const clang::FunctionDecl& function);

}  // namespace opcount
