// Times two commands at once on one core. They take turns every few milliseconds, so whatever slows a shared
// machine slows both alike, and the ratio of their processor times is far steadier than either.
#pragma once
#include <filesystem>
#include <string>

namespace opcount::test {

struct PairOfTimes {
  double first, second;  ///< The mean processor time of a run, in seconds.

  double ratio() const { return second / first; }
};

/// Starts each again as it ends, until both have run `runs` times. Their output is dropped, and the
/// unfinished runs do not count. Throws if one is killed or cannot be started.
PairOfTimes side_by_side(const std::string& first, const std::string& second, int runs,
                         const std::filesystem::path& folder);

}  // namespace opcount::test
