// What a compiler, or an MPI wrapper, does without being told -> flags that make Clang parse alike.
#pragma once
#include "parse/parse.h"

namespace opcount {

/// Asks `command.compiler` for its language, standard, OpenMP version and include folders.
/// Empty if there is no such compiler, or it does not answer as GCC and Clang do.
std::vector<std::string> compilers_defaults(const CompileCommand& command);

}  // namespace opcount
