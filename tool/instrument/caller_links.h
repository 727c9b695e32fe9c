// Ties the entry counter of a function that has no probe there to the counters of the code that calls it.
#pragma once
#include <span>

#include "plan/plan.h"

namespace opcount {

class CallerLinks {
 public:
  CallerLinks() = default;
  /// The bodies of the functions that are counted so.
  explicit CallerLinks(std::set<TokenRange> callees) : callees_(std::move(callees)) {}

  bool counts(TokenRange body) const { return callees_.contains(body); }
  /// Whether a function takes its entries from the node's counters.
  bool stands_for_callee(const Node& node) const;

  void add_entry(TokenRange body, unsigned counter) { entries_[counter] = body; }
  /// `flow` are the counters whose sum says how often the node runs.
  void add_calls(const Node& node, std::span<const unsigned> flow);
  /// See Table::links.
  std::vector<Table::Link> in_order() const;

 private:
  struct Caller {
    unsigned counter, calls;
  };

  void add_links_to(unsigned counter, std::set<unsigned>& done, std::vector<Table::Link>& links) const;

  std::set<TokenRange> callees_;
  std::map<unsigned, TokenRange> entries_;  ///< By the counter that has no probe.
  std::multimap<TokenRange, Caller> callers_;
};

}  // namespace opcount
