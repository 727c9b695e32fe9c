// Random loops that look regular and are not. Their index, bound, stride or base moves behind their back,
// they are left early, or their text means something else outside them.
#pragma once
#include <functional>

#include "tests/footprints/movables.h"

namespace opcount::test {

/// What the text of a hazard relies on, besides `movables_prelude`.
extern const char* const hazards_prelude;

class Hazards : Dice {
 public:
  /// A hazard touches at most this many elements of an array, from its offset on.
  static constexpr int reach = 5000;

  struct Setting {
    Text offset;  ///< In the kernel's `p` and in `points`.
    bool is_in_openmp = false;
    std::function<Text()> other_statement = {};  ///< To mix in, if any.
  };

  Hazards(unsigned seed, Aliasing aliasing) : Dice(seed, "h"), aliasing_(aliasing) {}

  /// A block with one loop. It adds only whole numbers to the kernel's `sum`, so any order gives one result.
  Text block(const Setting& setting);
  /// The functions that the blocks since the last call need before them.
  Text take_functions() { return std::exchange(functions_, ""); }

 private:
  enum class Role { Index, Bound, Stride, Base };

  Text header();
  Text body();
  Text statement();
  Text condition();
  Text place();
  Text use();
  Text move();
  Text jump();
  Text early_exit();
  Text neighbours();
  Text calls();
  Text statement_expression();
  Text macros();
  Text hidden_names();
  Text punning();
  Text passed_arrays();

  const Aliasing aliasing_;
  Text functions_;

  // Of the block that is being written.
  Setting setting_;
  Role role_ = Role::Index;
  Movable movable_;
  Text exit_label_;  ///< Empty until a goto needs it.
  bool throws_ = false;
};

}  // namespace opcount::test
