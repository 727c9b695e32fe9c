// The pairs of a nest's iterations that must keep their order, because one writes a byte that the other uses.
#pragma once
#include "trace/nest.h"

namespace opcount::trace {

struct Use {
  const Event* access = nullptr;
  std::uint32_t iteration = 0;
};

struct Dependence {
  Use earlier, later;
};

/// Enough of them that an order which keeps these keeps all. Stack memory that each iteration writes before
/// it reads is taken for that iteration's own.
std::vector<Dependence> dependences_in(const Nest& nest, const Archive& archive);

/// The first that `order` reverses, or null.
const Dependence* first_broken(std::span<const Dependence> dependences, const Order& order);

}  // namespace opcount::trace
