#include "scopes/loop_roles.h"

#include <algorithm>
#include <ranges>

namespace opcount::runtime {

void decide_roles(const ScopeTree& tree, LoopRole inner) {
  const bool by_team = inner == LoopRole::Team || inner == LoopRole::Shared;
  for (const Frame& frame : tree.scopes()) {
    if (!frame.launch) continue;
    const LoopRole role = frame.launch->role;
    if (role == LoopRole::Repeat || (role == LoopRole::Undecided && by_team)) frame.launch->become_steps();
  }
}

std::vector<Launch::Share> reps_to_serve(const ScopeTree& tree) {
  std::vector<Launch::Share> shares;
  std::vector<std::shared_ptr<Launch>> hosts;
  for (const Frame& frame : tree.scopes() | std::views::reverse) {
    if (frame.rep) {
      const auto host =
          std::ranges::find_if(hosts, [&](auto& launch) { return launch->share_of(*frame.rep); });
      shares.push_back({frame.rep, host == hosts.end() ? nullptr : *host});
      continue;
    }
    Launch& launch = *frame.launch;
    if (launch.role == LoopRole::Undecided && launch.patience > 0) {
      --launch.patience;
      hosts.push_back(frame.launch);
    } else if (launch.role != LoopRole::Steps) {
      // All the threads of a team may come here on every trip.
      if (!launch.absorbed) launch.absorbed = true;
      break;
    }
  }
  return shares;
}

// Hosting an inner loop costs as much as a launch, so an undecided loop hosts only its first few, and none
// once it has proved a launch often enough.
int patience_of(ScopeTree& tree, const Unit& unit, unsigned loop) {
  constexpr int hosted_loops = 32;
  constexpr std::uint64_t launches_until_trusted = 16;
  const bool is_trusted =
      tree.ledger.launches_of(unit, loop) >= launches_until_trusted && !unit.loops[loop].ran_as_steps;
  return is_trusted ? 0 : hosted_loops;
}

}  // namespace opcount::runtime
