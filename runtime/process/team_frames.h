// Frames that all threads of a team enter separately, and that must be one: a worksharing loop's launch,
// and the rep of a kernel around such a loop.
#pragma once
#include <functional>
#include <list>
#include <vector>

#include "scopes/frames.h"

namespace opcount::runtime {

/// An OpenMP team, among those that are running.
struct Team {
  unsigned leader = 0;  ///< The number of the thread that began it.
  int level = 0;        ///< 0 for no team.

  bool operator==(const Team&) const = default;
};

class TeamFrames {
 public:
  /// The team's oldest frame for `what` that `thread` has not joined yet, or else a new one.
  /// Threads pass a team's loops in one order, though one may be several loops ahead.
  Frame join(const void* what, Team team, unsigned thread, unsigned team_size,
             const std::function<Frame()>& make);
  void clear() { waiting_.clear(); }

 private:
  struct Waiting {
    const void* what;
    Team team;
    Frame frame;
    std::vector<unsigned> joined;
  };
  std::list<Waiting> waiting_;
};

}  // namespace opcount::runtime
