// The counters of a body that has no loop and calls only what returns. They are variables, so that the loop
// around it can still be vectorised; branch_probes.h has the other side.
#pragma once
#include <map>
#include <span>

#include "rewrite/probes.h"
#include "rewrite/table_builder.h"

namespace opcount {

class ShortBody {
 public:
  struct Counter {
    unsigned number;
    bool is_in_branch = true;  ///< Its choice is not made whenever the body runs.
    unsigned less = none;      ///< The other arm of its choice.

    std::string declaration(Probe kind, Probe arm = Probe::Arm) const;
  };

  /// Each costs an addition whenever the body runs.
  bool has_room_for(std::size_t more) const { return counters_.size() + more <= 16; }
  /// The probe that steps a new variable.
  std::string take(unsigned counter);
  /// Gives one or both arms of a choice their counters, and returns what goes around its test.
  Wrapper test(std::span<const Node* const> arms, TableBuilder& table);
  /// None unless the node is such an arm.
  unsigned counter_of(const Node& arm) const;

  /// The body's opening probes, but for its own counter's.
  std::string declarations(Probe kind) const;
  /// What goes before the loop that sums them, and the body's own.
  std::string sums(unsigned own) const;
  /// The same for a loop of a team, and the clause that gives each thread its own.
  std::pair<std::string, std::string> team_sums(unsigned own) const;
  bool empty() const { return counters_.empty(); }

  unsigned open_arms = 0;  ///< Around the node that is being lowered.

 private:
  std::vector<Counter> counters_;
  std::map<const Node*, unsigned> tested_arms_;
};

}  // namespace opcount
