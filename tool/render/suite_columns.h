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

/// Bytes loaded and stored, and barriers. The suite has no such columns, and `report` does not write them.
std::vector<SuiteColumn> extra_columns();

/// `<type>_ops`, then a column for each of `ops`.
std::vector<SuiteColumn> type_columns(const std::string& type, const std::vector<std::string>& ops);

/// The row of a run without kernels: one rep named "total", with the run's counts and no footprint.
KernelCounts whole_run_as_kernel(const Profile& profile);

/// Throws InputError for a run at `--level=time`, whose counts would all pass for zero.
void require_counts(const Profile& profile, const std::string& name);

}  // namespace opcount
