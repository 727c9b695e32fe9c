// Profile -> what `profile` prints: where the time goes, what limits each kernel, and what to change.
#pragma once
#include "profile/profile.h"
#include "render/document.h"

namespace opcount {

/// A sentence with each of its rates.
std::string described(const Roofs& roofs);

/// "Kernels: 98.4% of 2.03 s".
document::Heading heading_of_times(const Profile& profile);

/// A row for each kernel: its share of the native time, its speed, and the roof that bounds it.
document::Document compose_speeds(const Profile& profile);

/// Those, the tree, the findings that matter, and what makes the figures less than whole.
document::Document compose_answer(const Profile& profile);

}  // namespace opcount
