// A kernel's figures under the RAJA Performance Suite's column names, which `report` writes and `check`
// reads.
#pragma once
#include <functional>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace opcount {

struct SuiteColumn {
  std::string name;  ///< Without "/rep".
  std::function<WideCount(const KernelCounts&)> total;
  bool is_footprint = false;
};

/// Iterations, launches, flops and footprints.
std::vector<SuiteColumn> standing_columns();

/// `<type>_ops`, then a column for each of `ops`.
std::vector<SuiteColumn> type_columns(const std::string& type, const std::vector<std::string>& ops);

}  // namespace opcount
