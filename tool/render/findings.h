// A profile's advice, with each gain put into words.
#pragma once
#include <string>
#include <vector>

#include "profile/profile.h"

namespace opcount {

struct Finding {
  const Saving* saving;  ///< In the profile.
  std::string gain;  ///< A sentence: "Saves 1,000 loads and 8,000 bytes (25% of its bytes) a rep of triad."
  const KernelCounts* kernel = nullptr;  ///< The one of which it saves the most; null in a run without any.
  double share = 0;                      ///< Of that kernel's bytes, operations or flops, or else the run's.

  std::string text() const { return saving->text + ". " + gain; }
};

/// Each finding once, though it lies in several nested kernels: strides first, and then the largest gain.
/// Those that are worth less than 1% of their kernel are left out, unless `all` are wanted.
std::vector<Finding> findings_of(const Profile& profile, bool all = false);

}  // namespace opcount
