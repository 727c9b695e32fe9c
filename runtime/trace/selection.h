// What the user wants recorded, from the OPCOUNT_TRACE_* variables.
#pragma once
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "trace/notation.h"

namespace opcount::trace {

struct Selection {
  std::vector<std::string> kernels;  ///< Globs; none means all.
  RepRange reps;
  std::uint64_t file_bytes = std::uint64_t{1} << 30;
  std::vector<std::string> settings;  ///< Those that leave reps out, as the user wrote them.

  bool selects(const std::string& kernel) const;
};

/// A value that makes no sense is ignored, with a warning.
Selection selection_from_environment(std::set<std::string>& warnings);

}  // namespace opcount::trace
