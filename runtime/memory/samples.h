// The addresses that a copy of a loop takes on a few of its trips, and from which all the others follow.
#pragma once
#include <vector>

#include "memory/flagged_trips.h"

namespace opcount::runtime {

/// One thread's. Each sampled trip adds the same accesses in the same order.
struct Samples {
  struct Access {
    __opcount_unit* code;
    unsigned site;
    Address at, size;
  };

  std::vector<Access> accesses;
  bool are_of_every_trip = false;  ///< An index wrapped, so each is an access in its own right.
  FlaggedTrips flagged;
};

}  // namespace opcount::runtime
