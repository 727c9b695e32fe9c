// The kernels as a tree: each below the kernel that it ran inside, and the largest share of the run first.
#pragma once
#include "profile/speed.h"

namespace opcount {

struct ListedKernel {
  const KernelCounts* counts;
  Speed speed;
  double share = 0;     ///< Its `share_of_run`.
  unsigned number = 0;  ///< Its position in the list, from 1.
  unsigned parent = 0;  ///< The number of the kernel that it is listed below, or 0.
  unsigned depth = 0;
  bool is_outer = false;  ///< Another ran inside it.

  /// Otherwise it reached uncounted code, and its intensity and rates are of the counted part alone.
  bool is_whole() const { return counts->uncounted.empty(); }
  /// Over the bytes of its slowest level; 0 without flops or bytes.
  double intensity() const;
  /// 0 without a native time or a roof.
  double share_of_roof() const;
};

/// Of the run's native time; without that, the larger of its shares of the flops and of the bytes.
double share_of_run(const KernelCounts& kernel, const Profile& profile);

/// Each is listed once, below the largest kernel that it ran inside. One that is larger than that, because it
/// also ran elsewhere, is listed at the top level. They are valid as long as the profile.
std::vector<ListedKernel> list_kernels(const Profile& profile);

}  // namespace opcount
