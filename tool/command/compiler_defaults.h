// What a compiler, or an MPI wrapper, does without being told -> a command that makes Clang parse alike.
#pragma once
#include "parse/parse.h"

namespace opcount {

/// Asks `command.compiler` for its language, standard, target, macros and include folders. Changes nothing if
/// there is no such compiler, or it does not answer as GCC and Clang do.
CompileCommand with_compilers_defaults(CompileCommand command);

/// Probes make functions look larger, so that GCC would no longer inline some that it does in the plain
/// build. These flags, which go before the user's, make up for that. `command` has its compiler's defaults.
std::vector<std::string> inlining_flags_for(const CompileCommand& command);

}  // namespace opcount
