// AST -> plan. The counting rules live in this folder:
//
//   patterns     what only the written form shows: marks, and what may be named in a template
//   types        a Clang type -> a counted type; type_key: -> the key that tells instantiations apart
//   library      which functions are modelled, or exempt; intrinsics: what an x86 intrinsic counts
//   effects      what running a piece of code may do, callees included
//   walker       visits one function or initialiser, and records nodes and tallies (walk_*.cpp)
//   loop_role    step loop or launch; sweeps: accesses that can be marked outside their loop
//   courses      how an address goes with a loop's variable; accessors: the callees that this looks into
//   retyping     --wrap=all: the locals that become wrappers; wrapping: their uses
#pragma once
#include "parse/parse.h"
#include "plan/plan.h"

namespace opcount {

Plan analyze(const ParsedUnit& unit, const Options& options);

}  // namespace opcount
