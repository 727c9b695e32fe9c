// A CUDA source -> an instrumented unit for nvcc.
//
// nvcc reads a file once for the host and once for each GPU. Each side is instrumented on its own, with its
// own table, and the unit includes the copy that belongs to the pass.
#pragma once
#include "command/instrument.h"

namespace opcount {

/// As `instrument`, for a command whose flags are nvcc's. The source may also be plain C or C++.
InstrumentedUnit instrument_for_nvcc(const CompileCommand& command, const Options& options,
                                     const std::filesystem::path& path);

}  // namespace opcount
