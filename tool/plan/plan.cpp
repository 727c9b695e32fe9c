#include "plan/plan.h"

#include <algorithm>

namespace opcount {

Node& Node::child(TokenRange at, Entry how) {
  std::unique_ptr<Node>& found = children[{at, how}];
  if (!found) {
    found = std::make_unique<Node>();
    found->entry = how;
    found->range = at;
  }
  return *found;
}

Node* Node::child_by(Entry how) const {
  for (const auto& [key, node] : children)
    if (node->entry == how) return node.get();
  return nullptr;
}

bool Node::counts() const {
  return std::ranges::any_of(visits, [](const Visit& visit) { return !visit.tally.empty(); });
}

bool Node::is_uniform(AccessKey key, const Access& access) const {
  return std::ranges::all_of(visits, [&](const Visit& visit) {
    const auto found = visit.accesses.find(key);
    return found != visit.accesses.end() && found->second == access;
  });
}

}  // namespace opcount
