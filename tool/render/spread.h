// How evenly work is spread over the ranks of a merged profile, or over a kernel's threads.
#pragma once
#include "profile/profile.h"
#include "render/document.h"

namespace opcount {

/// Each table has a row a figure, with its minimum, mean and maximum and who had the maximum.
/// The shares or threads must not be empty.
document::Table spread_of_totals(const Profile& profile);
document::Table spread_over_threads(const KernelCounts& kernel);

/// A share that never ran the kernel counts as zero.
document::Table spread_of_kernel(const Profile& profile, const std::string& kernel);

/// "rank 3", or the share's file name where it has no rank.
std::string label_of(const Share& share);

}  // namespace opcount
