// Numbers the things that probes refer to, and collects what each stands for.
#pragma once
#include <map>
#include <span>

#include "plan/plan.h"
#include "rewrite/library_probes.h"
#include "rewrite/source_metadata.h"
#include "rewrite/trace_labels.h"

namespace opcount {

class TableBuilder {
 public:
  explicit TableBuilder(const Source& source) : source_(source) {}

  /// What is added from now on belongs to this function, or to none.
  void enter(const std::optional<Function>& function);

  unsigned add_counter() { return counters_++; }
  /// Each step of each of the counters stands for all of `tally`.
  void add(const Tally& tally, std::span<const unsigned> counters);
  void add(Where where, Quantity quantity, std::span<const unsigned> counters);
  void add_gap(Where where, const Gap& gap, unsigned counter);

  unsigned number_of(const std::optional<Branch>& branch);
  unsigned place_of(Where where);
  /// All of a unit's have a line, or none has. Those without are one for each mode, in its order.
  unsigned add_site(std::optional<Where> line, AccessMode mode);
  unsigned add_array(const Array& array);
  unsigned add_kernel(const std::string& name, Where where, bool shared);
  unsigned add_loop(Where where, LoopRole role);
  void add_model(Table::Model model) { table_.models.push_back(std::move(model)); }
  void set_links(std::vector<Table::Link> links) { table_.links = std::move(links); }
  unsigned add_tree_node(Where where, bool is_loop, bool is_leaf);
  /// Returns the position of the first.
  unsigned add_block_names(const std::vector<std::string>& names);
  Table::Kernel& kernel(unsigned index) { return table_.kernels[index]; }
  Table::Loop& loop(unsigned index) { return table_.loops[index]; }

  SourceMetadata& metadata() { return metadata_; }
  void write_source_metadata(const Plan& plan) { metadata_.write(source_, plan, table_); }

  const Table& table() const { return table_; }
  unsigned counters() const { return counters_; }
  /// The `#if` branches on which some gap depends, and their numbers.
  const std::map<Branch, unsigned>& branches() const { return branches_; }

  TraceLabels labels;
  LibraryProbes libraries;
  unsigned runs = 0;  ///< Those that each thread needs for parallel loops and offers.
  bool trusts_exports = false;

 private:
  const Source& source_;
  Table table_;
  SourceMetadata metadata_;
  unsigned counters_ = 0;
  unsigned function_ = none;
  std::map<std::string, unsigned> files_;
  std::map<Table::Place, unsigned> places_;
  std::map<Function, unsigned> functions_;
  std::map<std::tuple<unsigned, unsigned, Quantity>, std::size_t> rows_;
  std::map<Branch, unsigned> branches_;
};

}  // namespace opcount
