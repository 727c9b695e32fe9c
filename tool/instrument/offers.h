// Which loops offer runs to the functions that they call, and which accesses of those take them.
//
// A function's text serves all its callers. So an access takes a run only if it is affine in every loop that
// offers one, and a loop offers only if each trip makes the same calls to the functions that take.
#pragma once
#include "plan/plan.h"

namespace opcount {

class Offers {
 public:
  /// Of the accesses of a function that carry covers, in the scale of each one's shortcut.
  using Strides = std::map<AccessKey, Stride>;

  /// Positions among the unit's runs: those for its test, and then those for its body.
  struct Offer {
    unsigned first, first_of_body, end;
  };

  explicit Offers(const Plan& plan);

  /// Null if the function with this body takes none.
  const Strides* taken_by(TokenRange body) const;
  unsigned count_taken_by(TokenRange body) const;
  const Offer* of(const Loop& loop) const;
  /// The first position that no offer uses.
  unsigned end() const { return end_; }

 private:
  void add_callees(const Loop& loop);
  void place(const Loop& loop, unsigned first);

  const Plan& plan_;
  std::map<TokenRange, Strides> takers_;
  std::map<const Loop*, Offer> offers_;
  unsigned end_ = 0;
};

}  // namespace opcount
