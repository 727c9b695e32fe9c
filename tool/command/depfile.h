// The Make rules that a compiler wrote for an instrumented unit -> those of the original.
#pragma once
#include "command/instrument.h"

namespace opcount {

/// Does nothing if there is no such file. What has no original depends on this program instead.
void name_originals(const std::filesystem::path& depfile, const InstrumentedUnit& unit);

}  // namespace opcount
