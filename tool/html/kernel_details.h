// All that the profile has of each kernel. The page shows one kernel's at a time.
#pragma once
#include "html/markup.h"
#include "render/findings.h"
#include "render/kernel_tree.h"

namespace opcount {

/// At first it shows the largest kernel that has no other inside it.
std::string kernel_details(const Profile& profile, const std::vector<ListedKernel>& kernels,
                           const std::vector<Finding>& findings, const SourceLinks& link);

}  // namespace opcount
