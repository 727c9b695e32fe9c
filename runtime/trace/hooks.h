// What the output asks of the trace. Both need the lock, and do nothing in a program without a unit at
// --level=trace.
#pragma once

namespace opcount::trace {

bool is_on();

/// Writes all that is recorded, and adds its warnings to the process's. Before the open frames are ended.
void save(bool complete);

}  // namespace opcount::trace
