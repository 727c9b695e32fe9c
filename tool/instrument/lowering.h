// Plan -> probes and the table that explains them.
//
// Code that must run equally often shares a counter: a statement takes over its predecessor's unless control
// can leave or enter between the two, and a loop's header is derived from the counters around it.
#pragma once
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "instrument/caller_links.h"
#include "instrument/gpu_counters.h"
#include "instrument/launches.h"
#include "instrument/offers.h"
#include "instrument/short_body.h"
#include "plan/options.h"
#include "plan/variants.h"
#include "rewrite/table_builder.h"
#include "rewrite/token_printer.h"

namespace opcount {

/// Implemented in lower_*.cpp, by the kind of node.
class Lowering {
 public:
  struct Input {
    const Source& source;
    const Plan& plan;
    const Options& options;
    const TokenPrinter& printer;
    const Offers& offers;
    const std::set<TokenRange>& inside_launches;
  };

  Lowering(const Input& input, TableBuilder& table)
      : source_(input.source),
        plan_(input.plan),
        options_(input.options),
        printer_(input.printer),
        offers_(input.offers),
        inside_launches_(input.inside_launches),
        table_(table) {
    if (options_.pass == Options::Pass::DeviceSide) gpu_.emplace(source_);
  }

  Probes run() &&;

 private:
  /// Counters whose sum is the number of times that control passes a point; empty if none is known.
  using Flow = std::vector<unsigned>;

  /// Of functions that a closed kernel calls.
  struct Watched {
    Flow counters;
    std::vector<unsigned> launches;  ///< Their outermost loops.
  };

  struct OpenLoop {
    const Loop* loop = nullptr;  ///< Null for `do { } while (0)`.
    Flow continues = {};
    std::vector<const Node*> continue_statements = {};
    unsigned kernels = 0;  ///< Those in its body that are open.
    /// A `continue` stands for the header too, so one in a kernel counts only once that has ended.
    unsigned continues_of_kernels = none;

    std::optional<std::string> sums = {};  ///< Their declarations, if it counts in variables.
    std::string own_runs = {};             ///< Their declarations.
    unsigned team_runs = 0;
    std::map<std::pair<AccessKey, AccessMode>, std::string> runs_of_arms = {};  ///< By the first arm.
  };

  /// What is around the current node.
  struct OpenFunction {
    const Root* root = nullptr;
    bool in_launch = false;  ///< Certainly so, if a rep is open.
    std::deque<OpenLoop> loops = {};
    std::vector<unsigned> outermost_loops = {};
    unsigned closed_kernel = none;
    std::optional<ShortBody> short_body = {};
    std::string element_declaration = {};  ///< Moved from a range-for's header into its body.
    std::string task_probe = {};
    bool has_passed_arrays = false, has_sites = false;
    unsigned taken_runs = 0;
  };

  // lower_functions.cpp
  void root(const Root& root);
  void force_inlining(const Root& root);

  // lower_statements.cpp
  Flow statement(const Node& node, const Flow& flow);
  Flow statement_or_kernel(const Node& node, const Flow& flow);
  Flow statement_itself(const Node& node, Flow flow, std::size_t edit);
  Flow block(const Node& node, Flow flow);
  /// Returns the flow at its end; `counter` receives that of its start.
  Flow body(const Node& node, unsigned* counter = nullptr, const std::string& first_probes = "");
  void expression(const Node& node);
  void parts(const Node& node, const Flow& flow, std::string& probes);
  unsigned new_counter(const Node& node, std::string& probes);
  std::string declare_branches(const Node& node, unsigned own);
  /// Lets the arms among its children count where they are tested.
  void test_arms(const Node& node);
  std::string step_of(const Node& node, unsigned counter);
  std::string name_arrays(const std::set<Array>& arrays);
  bool has_own_counts(const Node& node) const;
  bool has_hits(const Node& node) const;
  std::size_t add_edit(TokenRange range, std::string before = "", std::string after = "",
                       bool is_statement = true);
  void wrap(TokenRange expression, const Wrapper& probe);

  // lower_loops.cpp
  void loop(const Node& node, const Flow& flow, std::size_t edit);
  void serial_loop(const Node& node, const Flow& flow, unsigned index, std::size_t edit);
  std::string canonical_loop(const Node& node, const Flow& flow, unsigned index, bool& must_replay);
  Flow loop_body(const Node& node, unsigned index, const std::string& first_probes);
  void header_part(const Node* part, const Flow& flow, std::vector<std::string> probes = {});

  // lower_kernels.cpp
  /// None unless the kernel is closed.
  std::optional<Watched> watched_by(const Node& kernel) const;
  unsigned open_kernel(const Node& node, std::string& probes);
  void close_kernel(unsigned index);
  /// What goes before a task's directive. It leaves the probe for the task's body in `task_probe`.
  std::string spawn(const Node& node);

  // lower_counts.cpp
  /// Adds what the node counts to `flow`, and returns the probes, as expressions, that must run with it.
  std::vector<std::string> count(const Node& node, const Flow& flow);
  /// An expression for the number that belongs to the instantiation.
  std::string pick(const Selector& selector, unsigned otherwise,
                   const std::function<unsigned(unsigned)>& number_of) const;

  // lower_accesses.cpp
  void accesses(const Node& node, const Flow& flow);
  void uniform_access(const Node& node, AccessKey key, const Access& access);
  void mixed_access(const Node& node, AccessKey key, const Flow& flow);
  void wrap_access(const Node& node, AccessKey key, const Access& access, const Wrapper& probe);
  unsigned add_site(Where where, AccessMode mode);
  void block_copy(const BlockCopy& copy, const Flow& flow);

  // lower_libraries.cpp
  void modelled_call(TokenRange callee, const ModelledCall& found);
  /// `arguments` are those of the block copy's own probe.
  void sweep(const BlockCopy& copy, const Flow& flow, ProbeArguments arguments);

  // lower_scalable.cpp
  void scalable_call(TokenRange range, const ScalableCall& found);

  // lower_runs.cpp
  /// What goes around an access's tokens in place of its probe, if anything.
  Wrapper covers_of(AccessKey key, const Access& access, const Shortcut& shortcut);
  /// Where the probe of a cover is to note its address, as an expression. Empty if it cannot.
  std::string own_run(unsigned site, const Cover& cover, Scale scale);
  std::string new_run(OpenLoop& open, unsigned site, const Cover& cover, Scale scale);
  /// What goes before the innermost open loop, and at the start of each of its trips and tests.
  std::string runs_before_loop(unsigned index);
  std::string offer_in_trip() const;
  std::vector<std::string> offer_in_test(const Node& test) const;

  // lower_statement_expressions.cpp
  void statement_expressions(const Node& node, const Flow& flow);
  void take_back_pending(const Node& node, TokenRange block, const JumpingBlock& places);

  // lower_gpu.cpp
  /// Returns the probes that must run with the node, as `count` does.
  std::vector<std::string> gpu_probes(const Node& node);
  std::string text_of(const CopiedExpression& expression) const;

  // lower_outline.cpp
  /// These give no text where the plan asks for no probe.
  std::string tree_probe_of(const Root& root);
  std::string tree_probe_of(const Node& statement);
  std::string stride_probes_of(const Node& loop);
  Wrapper naming_of(const Node& statement);
  std::string allocation_probe_of(const Node& node);

  // lower_trace.cpp
  std::string traced_loop(const Loop& loop, unsigned index) const;
  std::string traced_trip(unsigned index);

  // lower_branches.cpp
  void between_statements(unsigned previous, unsigned next);
  void remaining_branches();

  const Source& source_;
  const Plan& plan_;
  const Options& options_;
  const TokenPrinter& printer_;
  const Offers& offers_;
  const std::set<TokenRange>& inside_launches_;
  TableBuilder& table_;
  Probes probes_;

  // Of the unit.
  std::map<Where, unsigned> first_statement_;  ///< Its token, by line.
  std::set<std::pair<unsigned, unsigned>>
      counting_macros_;  ///< The invocations whose statements show their hits.
  bool may_force_inlining_ = false;
  std::map<TokenRange, Watched> watched_;  ///< By their bodies.
  CallerLinks links_;
  unsigned own_runs_ = 0;
  std::map<TokenRange, unsigned> root_counters_;
  std::set<std::pair<unsigned, unsigned>> explained_;  ///< Files and offsets of directives and skipped code.

  std::optional<GpuCounters> gpu_;

  OpenFunction function_;
};

/// The token after which a block's probes go.
TokenRange opening_of(const Node& block);

Wrapper probe_of(const Access& access, unsigned site);

}  // namespace opcount
