#include "html/icicle.h"

#include "llvm/Support/JSON.h"
#include "profile/fields.h"
#include "render/numbers.h"
#include "support/printable.h"

namespace opcount {
namespace {

class NodeWriter {
 public:
  NodeWriter(llvm::json::OStream& out, const TreeNode& root, const std::vector<ListedKernel>& kernels,
             const SourceLinks& link)
      : out_(out), root_(root), link_(link) {
    for (const ListedKernel& kernel : kernels)
      if (!kernel.counts->file.empty()) kernels_.emplace(*kernel.counts, kernel.number);
  }

  /// `time` is the node's, or less where threads make the times of siblings add up to more than their
  /// parent's.
  void write(const TreeNode& node, Count time) {
    WideCount in_children = 0;
    for (const TreeNode& child : node.children) in_children += child.nanoseconds;
    out_.object([&] {
      const bool is_loop = node.kind == TreeNode::Kind::Loop;
      out_.attribute("kind", llvm::StringRef(spelling(node.kind)));
      out_.attribute(
          "name", printable(is_loop ? "loop " + std::to_string(node.line) + " in " + node.name : node.name));
      out_.attribute("entries", std::to_string(node.entries));
      write_work("total", node.total, time);
      write_work("self", node.self, time - std::min<WideCount>(time, in_children));
      if (!node.file.empty()) out_.attribute("place", printable(link_.short_path(node)));
      if (const std::string address = link_.address_of(node); !address.empty())
        out_.attribute("link", address);
      if (const auto kernel = kernels_.find(node); kernel != kernels_.end())
        out_.attribute("kernel", kernel->second);
      out_.attributeArray("children", [&] {
        for (const TreeNode& child : node.children)
          if (matters(child))
            write(child, WideCount{child.nanoseconds} * time / std::max<WideCount>({in_children, time, 1}));
      });
    });
  }

 private:
  /// Keeps the page small, however many nodes there are.
  bool matters(const TreeNode& node) const {
    constexpr double least_share = 1e-4;
    return std::max(share_of_work(node.total, root_.total), ratio(node.nanoseconds, root_.nanoseconds)) >
           least_share;
  }

  void write_work(llvm::StringRef key, const Work& work, Count time) {
    out_.attributeObject(key, [&] {
      out_.attribute("time", std::to_string(time));
      out_.attribute("flops", std::to_string(work.flops));
      out_.attribute("bytes", quotient(work.bytes_accessed(), 1, 0));
    });
  }

  llvm::json::OStream& out_;
  const TreeNode& root_;
  const SourceLinks& link_;
  std::map<Place, unsigned> kernels_;
};

}  // namespace

std::string icicle(const Profile& profile, const std::vector<ListedKernel>& kernels,
                   const SourceLinks& link) {
  if (!profile.tree || profile.tree->children.empty()) return "";
  const Work& whole = profile.tree->total;
  const std::string widths = (profile.tree->nanoseconds == 0 ? "" : element("option", "time")) +
                             (whole.flops == 0 ? "" : element("option", "flops")) +
                             (whole.bytes_accessed() == 0 ? "" : element("option", "bytes"));
  if (widths.empty()) return "";
  const std::string controls =
      element("label", "Width by " + element("select", widths, {{"id", "width"}})) + chip("s0", "function") +
      chip("s3", "loop") + chip("s1", "kernel") +
      element("span", "A click widens a node, and one above it goes back.", {{"class", "note"}});
  return element("div", controls, {{"class", "controls"}}) + element("div", "", {{"id", "icicle"}}) +
         element("p", "", {{"id", "node"}}) +
         data_script({{"id", "icicle-data"}}, [&](llvm::json::OStream& out) {
           NodeWriter(out, *profile.tree, kernels, link).write(*profile.tree, profile.tree->nanoseconds);
         });
}

}  // namespace opcount
