// Expands one macro invocation again, keeping what Clang's preprocessor forgets: where each nested macro and
// each argument begins and ends, the macros that were empty, and `_Pragma`.
#pragma once
#include "parse/token_index.h"
#include "plan/source.h"

namespace opcount {

struct ExpansionScope {
  clang::Preprocessor& preprocessor;
  const Source& source;
  const TokenIndex& index;
  clang::FileID file;
};

/// The result is checked against `tokens`, which Clang made of the invocation. Where the two disagree, this
/// throws InputError rather than change the program. `counter` is the value of the invocation's first
/// __COUNTER__.
Expansion expand_invocation(const ExpansionScope& scope, TokenRange tokens, unsigned counter);

}  // namespace opcount
