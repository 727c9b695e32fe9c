// What the probes for reps and loops do. Both need the thread to be Busy, or the lock, and return a scope for
// `__opcount_end`.
#pragma once
#include "process/thread.h"

namespace opcount::runtime {

unsigned begin_rep(Thread& thread, Unit& unit, unsigned kernel);
unsigned begin_loop(Thread& thread, Unit& unit, unsigned loop);

}  // namespace opcount::runtime
