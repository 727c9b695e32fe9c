// Saves the counts so far when a signal ends the run, as a batch job's time limit does.
#pragma once

namespace opcount::runtime {

void watch_signals();

/// Whether the calling thread is in the program's own handler for such a signal.
bool is_handling_signal();

}  // namespace opcount::runtime
