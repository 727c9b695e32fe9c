// The page's table of kernels. A kernel's number there stands for it throughout the page.
#pragma once
#include "render/kernel_tree.h"

namespace opcount {

/// The badges that follow its name, such as "partly uncounted", as HTML.
std::string badges_of(const ListedKernel& kernel);

std::string kernel_table(const Profile& profile, const std::vector<ListedKernel>& kernels);

}  // namespace opcount
