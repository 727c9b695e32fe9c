// The addresses of an access that is affine in each loop of a nest.
#pragma once
#include <array>

#include "memory/site.h"

namespace opcount::runtime {

struct Lattice {
  struct Axis {
    Address stride;  ///< Modulo 2^64.
    std::uint64_t count;
  };

  Address first, size;
  std::array<Axis, __opcount_most_levels> axes{};
  unsigned rank = 0;
};

/// In as few pieces as it can: axes along which the elements join up become one.
void add_lattice(Lattice lattice, Site& site);

}  // namespace opcount::runtime
