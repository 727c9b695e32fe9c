// Scalar evolution: what the text of a function makes certain about the addresses that it computes.
#pragma once
#include <array>

#include "analyze/escape/variables.h"

namespace opcount {

struct Addresses {
  /// Of an lvalue, or of what a pointer argument points to.
  struct Fact {
    unsigned stretch = 0;  ///< Code that runs as a whole, in one rep and launch.
    unsigned base = 0;     ///< Addresses with the same base differ by their offsets alone.
    std::int64_t offset = 0, size = 0;
    unsigned order = 0;
    std::optional<Stride> stride;  ///< In the innermost loop.
    /// It is computed once on each trip up to some last, or else is the same on all.
    bool is_run = false;
    bool loop_is_short = false;
    bool makes_rows = false;  ///< It seems affine in the next loop out too. Nothing may rely on that.
  };

  /// An `if` with an `else`, or a `?:`. Whenever its stretch runs, one of the other two begins an arm.
  struct Choice {
    unsigned stretch;
    std::array<unsigned, 2> arms;
    bool is_on_every_trip;
  };

  std::map<AccessKey, Fact> facts;
  std::vector<Choice> choices;  ///< Each after those in its arms.
  /// For each stretch, another that has run or will whenever it does; or none.
  std::vector<unsigned> dominators;
  /// The instrumented functions that each loop calls. No entry where some are unknown.
  std::map<const clang::Stmt*, std::vector<LoopCall>> calls;
};

Addresses find_addresses(const clang::FunctionDecl& function, const Unit& unit, const Patterns& patterns,
                         EffectAnalysis& effects, EscapeAnalysis& escapes);

}  // namespace opcount
