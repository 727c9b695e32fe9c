#include "render/call_tree.h"

#include <algorithm>
#include <map>
#include <set>

#include "render/numbers.h"

namespace opcount {
namespace {

using namespace document;

class TreeTable {
 public:
  TreeTable(const TreeNode& root, const ShortPaths& place) : root_(root), place_(place) {}

  Table compose(std::size_t most) && {
    table_.columns = {{"function or loop", Column::Kind::Name}, {"entries"}};
    if (is_timed()) table_.columns.insert(table_.columns.end(), {{"time"}, {"self"}});
    table_.columns.insert(table_.columns.end(), {{"flops"}, {"self"}, {"bytes"}, {"self"}});
    choose(most);
    add_children(root_, "");
    return std::move(table_);
  }

 private:
  bool is_timed() const { return root_.nanoseconds != 0; }

  double weight_of(const TreeNode& node) const {
    return is_timed() ? ratio(node.nanoseconds, root_.nanoseconds) : share_of_work(node.total, root_.total);
  }

  void choose(std::size_t most) {
    constexpr double least_weight = 0.005;
    std::multimap<double, const TreeNode*, std::greater<>> next = {{1, &root_}};
    while (!next.empty() && (most == 0 || (shown_.size() <= most && next.begin()->first >= least_weight))) {
      const TreeNode* node = next.extract(next.begin()).mapped();
      shown_.insert(node);
      for (const TreeNode& child : node->children) next.emplace(weight_of(child), &child);
    }
  }

  void add_children(const TreeNode& parent, const std::string& indent) {
    std::multimap<double, const TreeNode*, std::greater<>> children;
    for (const TreeNode& child : parent.children)
      if (shown_.contains(&child)) children.emplace(weight_of(child), &child);
    for (const auto& [weight, child] : children) {
      add_row(*child, indent);
      add_children(*child, indent + " ");
    }
  }

  void add_row(const TreeNode& node, const std::string& indent) {
    Row row = {indent + (node.kind == TreeNode::Kind::Loop ? "loop at " + place_(node) : node.name),
               grouped(node.entries)};
    const auto add = [&](WideCount total, WideCount self, WideCount whole) {
      for (const WideCount part : {total, self}) row.push_back(part == 0 ? "" : rounded_percent(part, whole));
    };
    Count own_time = node.nanoseconds;
    for (const TreeNode& child : node.children) own_time -= std::min(own_time, child.nanoseconds);
    if (is_timed()) add(node.nanoseconds, own_time, root_.nanoseconds);
    add(node.total.flops, node.self.flops, root_.total.flops);
    add(node.total.bytes_accessed(), node.self.bytes_accessed(), root_.total.bytes_accessed());
    table_.rows.push_back(std::move(row));
  }

  const TreeNode& root_;
  const ShortPaths& place_;
  std::set<const TreeNode*> shown_;
  Table table_;
};

}  // namespace

Table tree_table(const TreeNode& root, const ShortPaths& place, std::size_t most) {
  return TreeTable(root, place).compose(most);
}

}  // namespace opcount
