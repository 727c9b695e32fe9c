// `cc`: runs a compiler command on instrumented copies of its sources, and adds the runtime to what it links.
#pragma once
#include <string>
#include <vector>

#include "plan/options.h"

namespace opcount {

/// Returns the compiler's exit status. A source that only the user's compiler accepts is compiled as it is,
/// and listed as uncounted; with `strict` that throws InputError instead.
int launch_compiler(const std::vector<std::string>& given, const Options& options, bool strict);

}  // namespace opcount
