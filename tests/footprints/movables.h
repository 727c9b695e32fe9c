// Variables that a random program changes without naming them: through an alias, a union, a capture or a
// callee that has kept their address.
#pragma once
#include "tests/footprints/dice.h"
#include "tests/footprints/random_loops.h"

namespace opcount::test {

struct Movable {
  /// An integer starts at 1, and must stay below 256. A pointer starts at the program's `row`.
  enum class Kind { Integer, Pointer };

  Text declarations;
  std::vector<Text> reads;  ///< Expressions of its value.
  std::vector<Text> moves;  ///< Statements, each of which advances it by 1 or 2.
};

/// What the text of a movable relies on.
extern const char* const movables_prelude;

/// Only one may be in scope at a time. In OpenMP it is the thread's own.
Movable draw_movable(Dice& dice, Movable::Kind kind, Aliasing aliasing, bool is_in_openmp);

}  // namespace opcount::test
