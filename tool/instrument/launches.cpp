#include "instrument/launches.h"

#include <algorithm>
#include <utility>

namespace opcount {
namespace {

bool is_in_launch(TokenRange call, const Node& code, bool from_outside) {
  bool is_inside = from_outside && code.kernel.empty();
  is_inside |= code.loop && opens_launch(*code.loop);
  for (const auto& [key, child] : code.children)
    if (child->range.contains(call) && child->range != code.range)
      return is_in_launch(call, *child, is_inside);
  return is_inside;
}

}  // namespace

bool opens_launch(const Loop& loop) {
  return loop.guarded &&
         (loop.role == LoopRole::Launch || loop.role == LoopRole::Team || loop.role == LoopRole::Shared);
}

std::set<TokenRange> functions_inside_launches(const Plan& plan) {
  std::set<TokenRange> found;
  const auto is_inside = [&](const std::pair<TokenRange, TokenRange>& call) {
    const auto caller = plan.roots.find(call.first);
    return caller != plan.roots.end() && call.second && call.first.contains(call.second) &&
           is_in_launch(call.second, caller->second.node, found.contains(call.first));
  };
  for (bool has_grown = true; std::exchange(has_grown, false);)
    for (const auto& [body, root] : plan.roots)
      if (root.knows_callers && !root.calls.empty() && !found.contains(body) &&
          std::ranges::all_of(root.calls, is_inside))
        has_grown = found.insert(body).second;
  return found;
}

}  // namespace opcount
