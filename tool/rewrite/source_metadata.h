// The part of a unit's table that adds no probe, and only explains counters: the statements of each macro,
// the advice, strides, calls of accessors, and a digest of each source.
#pragma once
#include <map>
#include <vector>

#include "llvm/Support/SaveAndRestore.h"
#include "plan/plan.h"

namespace opcount {

class SourceMetadata {
 public:
  struct NodeCounts {
    std::vector<unsigned> flow;  ///< Counters whose sum is the number of times that the node runs.
    std::vector<Table::Row> rows;
  };

  /// What is added while the result lives belongs to `node`.
  [[nodiscard]] llvm::SaveAndRestore<NodeCounts*> enter(const Node& node, const std::vector<unsigned>& flow) {
    nodes_[&node].flow = flow;
    return {current_, &nodes_[&node]};
  }

  void add(unsigned counter, Quantity quantity, std::uint64_t amount) {
    if (current_ && quantity != Quantity::Hits && quantity != Quantity::Calls)
      current_->rows.push_back({counter, 0, quantity, amount});
  }

  /// The probe of the stride steps this counter and the next.
  void measure(const StridedAccess& stride, unsigned counter) { measured_[&stride] = counter; }

  /// Once every node has been entered.
  void write(const Source& source, const Plan& plan, Table& table) const;

 private:
  std::map<const Node*, NodeCounts> nodes_;
  std::map<const StridedAccess*, unsigned> measured_;
  NodeCounts* current_ = nullptr;
};

}  // namespace opcount
