// A trace's events themselves, each thread's in turn.
#pragma once
#include "llvm/Support/raw_ostream.h"
#include "trace/replay.h"

namespace opcount::trace {

/// A line an event: indented text, or a JSON object.
void list_events(Archive& archive, const Scope& scope, bool as_json, llvm::raw_ostream& out);

/// Reps and launches in Chrome's trace event format, which Perfetto opens.
void write_chrome_trace(Archive& archive, const Scope& scope, llvm::raw_ostream& out);

}  // namespace opcount::trace
