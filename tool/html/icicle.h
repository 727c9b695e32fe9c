// The tree of functions and loops, as data for icicle.js. A node has:
//
//   kind, name, entries, children
//   total, self   {"time": NANOSECONDS, "flops": COUNT, "bytes": COUNT}
//   place, link   if its place is known, and in the source view
//   kernel        the number of the kernel that is at its place, if any
//
// Counts are strings of digits, since a JavaScript number would round them.
#pragma once
#include "html/markup.h"
#include "render/kernel_tree.h"

namespace opcount {

/// Empty if the profile has no tree, or no work in it.
std::string icicle(const Profile& profile, const std::vector<ListedKernel>& kernels, const SourceLinks& link);

}  // namespace opcount
