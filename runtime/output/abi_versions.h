#pragma once
#include "opcount/abi.h"

namespace opcount::runtime {

/// Ends the process, with a message that names both versions, unless the unit has the runtime's.
void require_own_abi(const __opcount_unit& code);

}  // namespace opcount::runtime
