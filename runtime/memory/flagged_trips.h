// The trips of a strip on which a conditional access was made.
#pragma once
#include <array>

#include "memory/site.h"

namespace opcount::runtime {

class FlaggedTrips {
 public:
  /// Takes bit `bit` of the flags of the strip's trips. False if it is set in none.
  bool read(const __opcount_trip_flags* flags, unsigned trips, unsigned bit);

  unsigned first() const { return first_; }
  unsigned last() const { return last_; }

  /// For an access that is affine in the trip, given its addresses on the first and the last.
  void add_to(Site& site, Address at_first, Address at_last, Address size) const;

 private:
  /// The first trip from `from` on whose bit is `wanted`; past the last if there is none.
  unsigned find(bool wanted, unsigned from) const;
  template <class Visit>
  void for_each_run(Visit visit) const;

  std::array<Word, __opcount_strip_trips / 64> bits_{};
  unsigned words_ = 0, first_ = 0, last_ = 0, runs_ = 0;
};

}  // namespace opcount::runtime
