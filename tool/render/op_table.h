// Operation counts laid out by type and operation, in the vocabulary's order.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "profile/profile.h"

namespace opcount {

/// The distinct types, or operations, in `ops`. Names that the vocabulary lacks come last, alphabetically.
std::vector<std::string> types_in(const OpCounts& ops);
std::vector<std::string> operations_in(const OpCounts& ops);

/// The vocabulary's operations from `first` to `last`, both included.
std::vector<std::string> operations_between(std::string_view first, std::string_view last);

Count count_of(const OpCounts& ops, std::string_view type, std::string_view op);

/// "fp64: 1,000 add, 2,000 load; ptr: 3,000 add".
std::string spelt_out(const OpCounts& ops);

/// The whole vocabulary.
std::vector<std::string> all_types();
std::vector<std::string> all_operations();

}  // namespace opcount
