// Which array an address belongs to.
#pragma once
#include "trace/recording.h"

namespace opcount::trace {

/// The widest region around `address`, as the thread's innermost rep sees it. Needs the process lock.
Region region_around(runtime::Address address, const runtime::ScopeTree& thread);

}  // namespace opcount::trace
