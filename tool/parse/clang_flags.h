// The user's flags, which may be another compiler's -> the command with which Clang parses.
#pragma once
#include <string>
#include <vector>

#include "parse/parse.h"

namespace opcount {

/// Keeps the flags that change what the code means, and drops those about output, warnings and linking.
std::vector<std::string> clang_command(const CompileCommand& command);

}  // namespace opcount
