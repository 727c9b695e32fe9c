// Switching between stacks. The C library's swapcontext makes a system call each time, and another library
// would have to be installed wherever a counted program runs.
#pragma once
#include <cstdint>

namespace opcount::runtime {

/// Where a suspended fiber keeps its registers, which is the lowest address of its stack in use.
using FiberContext = void*;

/// A fiber that runs `entry`, which must not return, on the stack that ends at `top`.
FiberContext make_fiber(void* top, void (*entry)());

/// Saves the running fiber in `own` and resumes `to`, whose own call then returns `result`.
std::uint64_t switch_fiber(FiberContext* own, FiberContext to,
                           std::uint64_t result) __asm__("opcount_switch_fiber");

}  // namespace opcount::runtime
