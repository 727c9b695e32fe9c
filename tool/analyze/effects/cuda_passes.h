// Which side of a CUDA unit, the host's or the GPU's, a function or a variable belongs to.
#pragma once
#include "analyze/unit.h"

namespace opcount {

/// In shared memory, or one of the host's constants, which nvcc lets device code read but not refer to.
bool is_outside_global_memory(const clang::VarDecl& variable);

bool may_run_on_gpu(const clang::FunctionDecl& function);
/// Whether the pass that is being instrumented may run the function, and can put probes in it.
bool belongs_to_pass(const clang::FunctionDecl& function, const Options& options);

}  // namespace opcount
