// What the probes for reps and loops do. Both need the process lock, and return a scope for `__opcount_end`.
#pragma once
#include "counters/thread.h"

namespace opcount::runtime {

/// Those that the thread can see: its own, and those of any thread that it works for.
std::vector<Block> live_local_arrays(Thread& self);

unsigned begin_rep(Thread& thread, Unit& unit, unsigned kernel);
unsigned begin_loop(Thread& thread, Unit& unit, unsigned loop);

}  // namespace opcount::runtime
