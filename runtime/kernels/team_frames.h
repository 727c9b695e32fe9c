// Frames that all threads of a team enter separately, and that must be one: a worksharing loop's launch,
// and the rep of a kernel around such a loop.
#pragma once
#include <functional>
#include <list>
#include <vector>

#include "kernels/frames.h"

namespace opcount::runtime {

class TeamFrames {
 public:
  /// The oldest frame for `what` inside `parent` that `thread` has not joined yet, or else a new one.
  /// Threads pass a team's loops in one order, though one may be several loops ahead.
  Frame join(const void* what, const void* parent, unsigned thread, unsigned team_size,
             const std::function<Frame()>& make);
  void clear() { waiting_.clear(); }

 private:
  struct Waiting {
    const void *what, *parent;
    Frame frame;
    std::vector<unsigned> joined;
  };
  std::list<Waiting> waiting_;
};

}  // namespace opcount::runtime
