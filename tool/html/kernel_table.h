// The kernels as a tree, the largest share of the run first, and the table that shows them so.
#pragma once
#include "profile/speed.h"

namespace opcount {

struct ListedKernel {
  const KernelCounts* counts;
  Speed speed;
  /// Of the whole run's native time; without that, the larger of its shares of the flops and of the bytes.
  double share = 0;
  unsigned number = 0;  ///< From 1. It stands for the kernel throughout the page.
  unsigned parent = 0;  ///< The number of the largest kernel that it ran inside, or 0.
  unsigned depth = 0;
  bool is_outer = false;  ///< Another ran inside it.

  /// Otherwise it reached uncounted code, and its intensity and rates are of the counted part alone.
  bool is_whole() const { return counts->uncounted.empty(); }
  /// Over the bytes of its slowest level; 0 without flops or bytes.
  double intensity() const;
  /// 0 without a native time or a roof.
  double share_of_roof() const;
};

/// Each comes after its parent. They are valid as long as the profile.
std::vector<ListedKernel> list_kernels(const Profile& profile);

/// The badges that follow its name, such as "partly uncounted", as HTML.
std::string badges_of(const ListedKernel& kernel);

std::string kernel_table(const Profile& profile, const std::vector<ListedKernel>& kernels);

}  // namespace opcount
