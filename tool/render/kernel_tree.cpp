#include "render/kernel_tree.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "render/numbers.h"

namespace opcount {
namespace {

class KernelTree {
 public:
  explicit KernelTree(const Profile& profile) {
    for (const KernelCounts& counts : profile.kernels)
      nodes_.push_back({{&counts, speed_of(counts, profile), share_of_run(counts, profile)}});
    std::ranges::sort(nodes_, {},
                      [](const Node& node) { return std::pair(-node.kernel.share, node.kernel.counts); });
    for (Node& inner : nodes_) {
      for (Node& outer : nodes_) {
        if (&outer == &inner || !llvm::is_contained(inner.kernel.counts->parents, outer.kernel.counts->name))
          continue;
        outer.kernel.is_outer = true;
        if (!inner.parent && outer.kernel.share >= inner.kernel.share) inner.parent = &outer;
      }
    }
  }

  std::vector<ListedKernel> list() && {
    for (Node& node : nodes_)
      if (!node.parent) add(node, 0, 0);
    // Kernels may each have run inside the other.
    for (Node& node : nodes_) add(node, 0, 0);
    return std::move(listed_);
  }

 private:
  struct Node {
    ListedKernel kernel;
    const Node* parent = nullptr;
  };

  void add(Node& node, unsigned parent, unsigned depth) {
    if (node.kernel.number != 0) return;
    node.kernel.number = listed_.size() + 1;
    node.kernel.parent = parent;
    node.kernel.depth = depth;
    listed_.push_back(node.kernel);
    for (Node& inner : nodes_)
      if (inner.parent == &node) add(inner, node.kernel.number, depth + 1);
  }

  std::vector<Node> nodes_;  ///< The largest first.
  std::vector<ListedKernel> listed_;
};

}  // namespace

double ListedKernel::intensity() const { return ratio(speed.flops.amount, speed.slowest_level().amount); }

double ListedKernel::share_of_roof() const {
  return speed.bound() ? ratio(speed.bound()->seconds, speed.seconds) : 0;
}

double share_of_run(const KernelCounts& kernel, const Profile& profile) {
  return profile.native_nanoseconds != 0 ? ratio(kernel.native_nanoseconds, profile.native_nanoseconds)
                                         : share_of_work(kernel, profile.totals);
}

std::vector<ListedKernel> list_kernels(const Profile& profile) { return KernelTree(profile).list(); }

}  // namespace opcount
