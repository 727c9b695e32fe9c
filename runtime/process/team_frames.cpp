#include "process/team_frames.h"

#include <algorithm>

namespace opcount::runtime {

Frame TeamFrames::join(const void* what, Team team, unsigned thread, unsigned team_size,
                       const std::function<Frame()>& make) {
  auto found = std::ranges::find_if(waiting_, [&](const Waiting& entry) {
    return entry.what == what && entry.team == team && std::ranges::count(entry.joined, thread) == 0;
  });
  if (found == waiting_.end()) found = waiting_.insert(found, {what, team, make(), {}});
  found->joined.push_back(thread);
  Frame frame = found->frame;
  if (found->joined.size() >= team_size) waiting_.erase(found);
  return frame;
}

}  // namespace opcount::runtime
