// The probes that tell a trace where each loop begins, ends and starts a trip.
#include "instrument/lowering.h"

namespace opcount {

std::string Lowering::traced_loop(const Loop& loop, unsigned index) const {
  return options_.traces() && loop.guarded ? call_statement(Probe::TracedLoop, {index}) : "";
}

/// Nothing may stand between collapsed loops, so the innermost body announces the trips of them all.
std::string Lowering::traced_trip(unsigned index) {
  std::string probes;
  if (!options_.traces()) return probes;
  for (auto open = function_.loops.rbegin(); open != function_.loops.rend() && open->loop; ++open, --index) {
    const Loop& loop = *open->loop;
    if (open != function_.loops.rbegin() && !loop.collapses_next) break;
    table_.labels.name_loop(index, loop);
    probes.insert(0, call_statement(Probe::TracedTrip, {index, loop.index.empty() ? "0" : loop.index}));
  }
  return probes;
}

}  // namespace opcount
