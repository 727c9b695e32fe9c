// Accesses and their addresses -> the few probes that mark them all.
#pragma once
#include "analyze/affine/addresses.h"

namespace opcount {

/// Neighbours in one stretch share a probe, and an access whose bytes are marked anyway has none.
/// `by_line`: only those of one line may stand for each other.
Shortcuts::ByAccess find_covers(const std::map<AccessKey, Access>& accesses, const Addresses& addresses,
                                bool by_line);

}  // namespace opcount
