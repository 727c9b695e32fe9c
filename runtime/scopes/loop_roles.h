// Which reps a loop is a launch of, and what it proves of the loops around it.
#pragma once
#include "scopes/tree.h"

namespace opcount::runtime {

/// Settles the role of the open loops that a loop of role `inner` proves to be step loops.
void decide_roles(const ScopeTree& tree, LoopRole inner);

/// The reps in which a loop that begins now is a launch, or may prove one.
std::vector<Launch::Share> reps_to_serve(const ScopeTree& tree);

/// How many inner loops a new launch of the loop may host while its role is undecided.
int patience_of(ScopeTree& tree, const Unit& unit, unsigned loop);

}  // namespace opcount::runtime
