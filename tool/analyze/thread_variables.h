// One thread marks the accesses of an OpenMP loop for its whole team, which needs the same addresses in all.
#pragma once
#include "analyze/uses.h"

namespace opcount {

/// The variables that may differ between the threads of the loop, or none if that cannot be told. `region` is
/// the one that an `omp for` stands in, if that is written around it.
std::optional<Variables> per_thread_variables(const clang::OMPLoopBasedDirective& loop,
                                              const clang::OMPParallelDirective* region);

}  // namespace opcount
