// What a snapshot says beyond counts by line: the statements of macros, and advice.
#pragma once
#include "output/snapshot.h"

namespace opcount::runtime {

/// Once the snapshot has its lines and kernels. Also notes each source's digest.
void add_source_metadata(Snapshot& snapshot);

}  // namespace opcount::runtime
