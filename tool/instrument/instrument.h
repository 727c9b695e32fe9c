// Source and plan -> the files of an instrumented unit, in passes:
//
//   launches   which functions only ever run inside a launch
//   offers     which callees note their accesses for their caller's loop
//   lowering   counters, probes and the table that explains them
//   rewrite/   the text
#pragma once
#include "rewrite/emit.h"

namespace opcount {

/// The unit itself, called `name`, comes first. Its table, and a copy of each header that had to change,
/// are in the folder `<name>.opcount`. `identity` differs between units that may be linked together.
std::vector<EmittedFile> instrument(const Source& source, const Plan& plan, const Options& options,
                                    const std::string& name, const std::string& identity);

}  // namespace opcount
