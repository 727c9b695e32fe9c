// AST -> plan:
//
//   patterns   what only the written form shows: marks, and what may be named in a template
//   types      a Clang type -> a counted type; type_key: -> the key that tells instantiations apart
//   effects/   what running a piece of code may do, callees and libraries included; the roles of loops
//   escape/    which variables only their function can change, and which objects are in no footprint
//   affine/    addresses as polynomials: which accesses are neighbours, and which are affine in a loop
//   count/     the counting rules: visits each function or initialiser, and records nodes and tallies
//   advice/    what a line could do more cheaply
#pragma once
#include "parse/parse.h"
#include "plan/plan.h"

namespace opcount {

Plan analyze(const ParsedUnit& unit, const Options& options);

}  // namespace opcount
