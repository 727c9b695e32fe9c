#include "plan/plan.h"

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

}  // namespace opcount
