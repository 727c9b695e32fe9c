// From the first unit's load to the writing of counts.json.
#pragma once

namespace opcount::runtime {

/// Ends every open rep and writes the counts. `complete` is false if a signal is ending the run.
void write_final_counts(bool complete);

}  // namespace opcount::runtime
