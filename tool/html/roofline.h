// Kernels by intensity and speed, as data for roofline.js. It is a list of charts, one for each set of roofs:
//
//   {"flops": [ROOF...], "bandwidths": [ROOF...], "points": [POINT...]}
//   ROOF   name, colour, rate (in 10^9 a second)
//   POINT  number, name, facts (a sentence), colour, share, intensity, gflops, timed, whole, outer,
//          levels: [colour, intensity, limit (in GFLOP/s)]
//
// A kernel with no native time has the most that its roofs allow as its `gflops`.
#pragma once
#include "render/kernel_tree.h"

namespace opcount {

/// The profile's roofs, or else this machine's, but never the latter for a run with GPU kernels. A peak that
/// is not zero takes the place of theirs; in a run with GPU kernels it is the GPU's.
std::vector<Roofs> roofs_for_page(const Profile& profile, double peak_gflops, double peak_gigabytes);

/// Empty if no kernel has an intensity, and roofs or a native time.
std::string roofline(const std::vector<ListedKernel>& kernels);

}  // namespace opcount
