// The addresses that a copy of a loop takes on a few of its trips, and from which all the others follow.
#pragma once
#include <optional>
#include <vector>

#include "memory/flagged_trips.h"
#include "memory/lattice.h"

namespace opcount::runtime {

/// One thread's. Each sampled trip adds the same accesses in the same order.
struct Samples {
  struct Access {
    __opcount_unit* code;
    unsigned site;
    Address at, size;
    std::size_t inner = 0;  ///< If it stands for a callee's nest: one more than its place in `inner_nests`.
  };

  std::vector<Access> accesses;
  std::vector<Lattice> inner_nests;
  std::optional<std::size_t> start_of_inner;  ///< In `accesses`, while a callee samples a nest.
  bool are_of_every_trip = false;             ///< An index wrapped, so each is an access in its own right.
  FlaggedTrips flagged;
};

}  // namespace opcount::runtime
