// What happens when an access falls outside its site's run.
#pragma once
#include "counters/unit.h"
#include "memory/footprint.h"

namespace opcount::runtime {

/// Records `bytes` for a site of the calling thread that has no probe. Takes the lock if it must.
void record_access(Unit& unit, unsigned site, Range bytes);

}  // namespace opcount::runtime
