#include "instrument/caller_links.h"

#include "llvm/ADT/STLExtras.h"

namespace opcount {

bool CallerLinks::stands_for_callee(const Node& node) const {
  return !node.visits.empty() &&
         llvm::any_of(node.visits.front().callees, [&](const auto& each) { return counts(each.first); });
}

void CallerLinks::add_calls(const Node& node, std::span<const unsigned> flow) {
  if (node.visits.empty()) return;
  for (const auto& [body, calls] : node.visits.front().callees)
    for (const unsigned counter : flow) callers_.emplace(body, Caller{counter, calls});
}

void CallerLinks::add_links_to(unsigned counter, std::set<unsigned>& done,
                               std::vector<Table::Link>& links) const {
  const auto body = entries_.find(counter);
  if (body == entries_.end() || !done.insert(counter).second) return;
  for (const auto& [range, caller] : llvm::make_range(callers_.equal_range(body->second))) {
    add_links_to(caller.counter, done, links);
    links.push_back({caller.counter, counter, caller.calls});
  }
}

std::vector<Table::Link> CallerLinks::in_order() const {
  std::vector<Table::Link> links;
  std::set<unsigned> done;
  for (const auto& [counter, body] : entries_) add_links_to(counter, done, links);
  return links;
}

}  // namespace opcount
