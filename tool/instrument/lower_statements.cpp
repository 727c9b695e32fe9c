#include <algorithm>
#include <utility>

#include "instrument/lowering.h"

namespace opcount {
namespace {

using Entry = Node::Entry;
using Kind = Node::Kind;

bool is_block(const Node& node) { return node.kind == Kind::Block || node.kind == Kind::SwitchBlock; }

/// While it lives, the node is being lowered as an arm of the short body around it, if there is one.
class OpenArm {
 public:
  OpenArm(std::optional<ShortBody>& body, const Node& node)
      : counter(body ? body->counter_of(node) : none), body_(body ? &*body : nullptr) {
    if (body_) ++body_->open_arms;
  }
  ~OpenArm() {
    if (body_) --body_->open_arms;
  }
  OpenArm(const OpenArm&) = delete;
  OpenArm& operator=(const OpenArm&) = delete;

  const unsigned counter;  ///< None unless its choice's test counts it.

 private:
  ShortBody* const body_;
};

}  // namespace

TokenRange opening_of(const Node& block) {
  const unsigned token = block.probes_after != none ? block.probes_after : block.range.first;
  return {token, token};
}

std::size_t Lowering::add_edit(TokenRange range, std::string before, std::string after, bool is_statement) {
  probes_.edits.push_back({range, std::move(before), std::move(after), is_statement});
  return probes_.edits.size() - 1;
}

void Lowering::wrap(TokenRange expression, const Wrapper& probe) {
  add_edit(expression, probe.before, probe.after, /*is_statement=*/false);
}

bool Lowering::has_hits(const Node& node) const {
  return node.hit_line && first_statement_.at(*node.hit_line) == node.hit_token &&
         !source_.files[node.hit_line->file].origin_of(node.hit_line->line).is_new;
}

bool Lowering::has_own_counts(const Node& node) const {
  return has_hits(node) || node.loop || node.kind == Kind::Continue || node.counts() ||
         links_.stands_for_callee(node) ||
         (node.hit_line && counting_macros_.contains(source_.tokens[node.range.first].invocation()));
}

unsigned Lowering::new_counter(const Node& node, std::string& probes) {
  const unsigned counter = table_.add_counter();
  probes += step_of(node, counter) + "; ";
  return counter;
}

void Lowering::test_arms(const Node& node) {
  std::optional<ShortBody>& body = function_.short_body;
  std::map<TokenRange, std::vector<const Node*>> choices;
  for (const auto& [key, arm] : node.children)
    if (body && arm->choice && arm->choice->test && !arm->entered && arm->kind != Kind::Label &&
        arm->kernel.empty() && (has_own_counts(*arm) || (is_block(*arm) && !arm->children.empty())) &&
        (arm->entry == Entry::Body || arm->anchor))
      choices[arm->choice->test].push_back(arm.get());
  for (const auto& [test, arms] : choices)
    if (body->has_room_for(arms.size())) wrap(test, body->test(arms, table_));
}

std::string Lowering::step_of(const Node& node, unsigned counter) {
  if (gpu_) return gpu_->add(counter);
  if (function_.short_body && function_.short_body->has_room_for(1))
    return function_.short_body->take(counter);
  return call(node.starts_thread ? Probe::Enter : Probe::Hit, {counter});
}

/// The opening probes of a short body, whose own counter is `own`, if any.
std::string Lowering::declare_branches(const Node& node, unsigned own) {
  const ShortBody body = *std::exchange(function_.short_body, std::nullopt);
  const ProbeArgument steps = node.starts_thread ? name_of(Probe::Entered) : "1";
  OpenLoop* const open = function_.loops.empty() ? nullptr : &function_.loops.back();
  if (open && open->sums && !open->loop->is_canonical) {
    open->sums = body.sums(own);
    return body.declarations(Probe::LoopBranch) + call_statement(Probe::LoopBody, {own, steps});
  }
  if (open && open->sums && !body.empty()) {
    std::string clause;
    std::tie(*open->sums, clause) = body.team_sums(own);
    probes_.insertions.push_back({open->loop->where.file, open->loop->clause_offset, clause});
    return body.declarations(Probe::TeamBranch) + call_statement(Probe::LoopBody, {own, steps});
  }
  std::string probes = body.declarations(Probe::Branch);
  if (own == none) return probes;
  if (body.empty()) return step_of(node, own) + "; ";
  return probes + call_statement(Probe::Body, {own, steps});
}

Lowering::Flow Lowering::body(const Node& node, unsigned* counter, const std::string& first_probes) {
  const bool has_braces = is_block(node);
  const std::size_t edit = has_braces ? add_edit(opening_of(node)) : add_edit(node.range, "{ ", " }");
  const OpenArm arm(function_.short_body, node);
  std::string probes = first_probes;
  Flow flow;
  // A kernel that is a block opens its scope inside its own braces, and counts there.
  const bool block_is_kernel = has_braces && !node.kernel.empty();
  const bool was_in_launch =
      std::exchange(function_.in_launch, node.kernel_is_global || (function_.in_launch && !block_is_kernel));
  // The counter of a loop's trips also stands for its header, which is no part of such a kernel.
  if (block_is_kernel && counter && !function_.loops.empty())
    *std::exchange(counter, nullptr) = new_counter(node, probes);
  const unsigned kernel = block_is_kernel ? open_kernel(node, probes) : none;
  const bool counts_branches = node.is_short_body.value_or(false) && options_.sweeps && !function_.short_body;
  const bool is_linked = &node == &function_.root->node && links_.counts(node.range);
  if (arm.counter != none)
    flow = {arm.counter};
  else if (counter || (has_braces && has_own_counts(node)))
    flow = {counts_branches || is_linked ? table_.add_counter() : new_counter(node, probes)};
  if (counter) *counter = flow.front();
  if (is_linked) links_.add_entry(node.range, flow.front());
  if (counts_branches) function_.short_body.emplace();
  const unsigned own = flow.empty() || is_linked ? none : flow.front();
  std::string later_probes;
  if (has_braces) parts(node, flow, later_probes);
  flow = has_braces ? block(node, flow) : statement(node, flow);
  probes += (counts_branches ? declare_branches(node, own) : "") + later_probes;
  if (has_braces) {
    if (!probes.empty()) probes_.edits[edit].after = " " + probes.substr(0, probes.size() - 1);
  } else {
    probes_.edits[edit].before += probes;
    // Needless braces could force a macro to be written out.
    const auto is_empty = [](const Edit& each) {
      return !each.is_statement || (each.before.empty() && each.after.empty());
    };
    if (probes.empty() && std::all_of(probes_.edits.begin() + edit + 1, probes_.edits.end(), is_empty))
      probes_.edits[edit] = {};
  }
  if (block_is_kernel) close_kernel(kernel);
  function_.in_launch = was_in_launch;
  return block_is_kernel ? Flow{} : flow;
}

Lowering::Flow Lowering::block(const Node& node, Flow flow) {
  unsigned previous = opening_of(node).last;
  const auto advance_to = [&](unsigned next) {
    between_statements(previous, next);
    // The user's compiler may take another branch than Clang did.
    if (source_.has_conditional({previous, next})) flow.clear();
  };
  if (node.kind == Kind::SwitchBlock) flow.clear();
  bool is_reachable = node.kind != Kind::SwitchBlock;
  for (const auto& [key, child] : node.children) {
    if (child->entry != Entry::InLine && child->entry != Entry::Body) continue;
    advance_to(child->range.first);
    is_reachable |= child->entered;
    if (child->entry == Entry::Body)
      body(*child);
    else if (is_reachable)
      flow = statement(*child, flow);
    previous = child->range.last;
  }
  advance_to(node.range.last);
  return flow;
}

Lowering::Flow Lowering::statement(const Node& node, const Flow& flow) {
  if (node.kind == Kind::Label) {
    const Node* labelled = node.child_by(Entry::InLine);
    return labelled ? statement(*labelled, {}) : Flow{};
  }
  if (const Wrapper naming = naming_of(node); !naming.before.empty())
    add_edit(node.range, naming.before, naming.after);
  const std::string tree_probe = tree_probe_of(node);
  if (tree_probe.empty()) return statement_or_kernel(node, flow);
  // What the loop's header does belongs to its node, so it gets a counter that steps inside that.
  add_edit(node.range, "{ " + tree_probe, " }");
  statement_or_kernel(node, {});
  return node.leaves || node.entered || source_.has_conditional(node.range) ? Flow{} : flow;
}

Lowering::Flow Lowering::statement_or_kernel(const Node& node, const Flow& flow) {
  const std::size_t edit = add_edit(node.range);
  if (node.kernel.empty()) return statement_itself(node, flow, edit);

  // Braces would end the scope of what a declaration declares.
  probes_.edits[edit].before = node.is_declaration ? "" : "{ ";
  const unsigned kernel = open_kernel(node, probes_.edits[edit].before);
  probes_.edits[edit].after = node.is_declaration ? " " + call(Probe::KernelEnd, {kernel}) + ";" : " }";
  const bool was_in_launch = std::exchange(function_.in_launch, false);
  const bool falls_through =
      !statement_itself(node, {}, add_edit(node.range)).empty() && !node.leaves && !node.entered;
  close_kernel(kernel);
  function_.in_launch = was_in_launch;
  return falls_through ? flow : Flow{};
}

Lowering::Flow Lowering::statement_itself(const Node& node, Flow flow, std::size_t edit) {
  std::string probes = gpu_ ? gpu_->open_statement(node) : "";
  Flow own = node.once_per_team ? Flow{} : flow;
  if (own.empty() && has_own_counts(node)) {
    if (node.once_per_team) probes += "if (" + call(Probe::LeadsTeam) + ") ";
    own = {new_counter(node, probes)};
    if (!node.once_per_team) flow = own;
  }
  probes_.edits[edit].before = probes;
  if (node.loop) {
    loop(node, own, add_edit(node.range));
  } else {
    parts(node, own, probes);
    probes_.edits[edit].before = probes;
    if (node.spawns_tasks) add_edit(node.range, "{ " + spawn(node), " }");
  }
  if (gpu_) gpu_->close_statement(node);
  if (!node.arrays.empty()) probes_.edits[edit].after += " " + name_arrays(node.arrays);
  if (node.kind == Kind::Continue && !function_.loops.empty()) {
    OpenLoop& open = function_.loops.back();
    if (open.kernels > 0 && open.continues_of_kernels != none)
      probes_.edits[edit].before += call_statement(Probe::Taken, {open.continues_of_kernels});
    else
      open.continues.insert(open.continues.end(), flow.begin(), flow.end());
    open.continue_statements.push_back(&node);
  }
  if (is_block(node)) {
    flow = block(node, flow);
    // The destructor of one of its variables may throw.
    const auto may_leave = [](const auto& child) {
      return child.second->is_declaration && child.second->leaves;
    };
    return std::ranges::any_of(node.children, may_leave) ? Flow{} : flow;
  }

  if (node.kind == Kind::Once) function_.loops.emplace_back();
  for (const auto& [key, child] : node.children)
    if (child->entry == Entry::Body && !node.loop)
      body(*child, nullptr,
           std::exchange(function_.task_probe, "") +
               (child->entered || child->kind == Kind::SwitchBlock ? "" : name_arrays(node.header_arrays)));
  if (node.kind == Kind::Once) function_.loops.pop_back();
  return node.leaves || node.entered || source_.has_conditional(node.range) ? Flow{} : flow;
}

/// Everything but the statements inside.
void Lowering::parts(const Node& node, const Flow& flow, std::string& probes) {
  if (has_hits(node)) table_.add(*node.hit_line, Quantity::Hits, flow);
  probes += as_statements(count(node, flow));
  for (const auto& [key, child] : node.children) {
    if (child->entry != Entry::Replayed) continue;
    std::vector<Edit> outer = std::exchange(probes_.edits, {});
    const std::string own = as_statements(count(*child, flow));
    if (!probes_.edits.empty()) probes += "(void)(" + printer_.copy(child->range, probes_.edits) + "); ";
    probes += own;
    probes_.edits = std::move(outer);
  }
}

void Lowering::expression(const Node& node) {
  const std::size_t edit = node.anchor ? add_edit(node.anchor, "", "", /*is_statement=*/false) : 0;
  const OpenArm arm(function_.short_body, node);
  std::vector<std::string> probes;
  Flow flow;
  if (node.anchor && has_own_counts(node)) {
    flow = {arm.counter != none ? arm.counter : table_.add_counter()};
    if (arm.counter == none) probes.push_back(step_of(node, flow.front()));
    if (has_hits(node)) table_.add(*node.hit_line, Quantity::Hits, flow);
  }
  for (std::string& probe : count(node, flow)) probes.push_back(std::move(probe));
  if (node.unfolder)
    probes.push_back(node.unfolder->empty() ? call(Probe::NoConstant) : "!" + *node.unfolder);
  if (probes.empty() || !node.anchor) return;
  probes_.edits[edit].before = "(" + as_operands(probes);
  probes_.edits[edit].after = ")";
}

std::string Lowering::name_arrays(const std::set<Array>& arrays) {
  std::string probes;
  for (const Array& array : arrays) {
    const unsigned number = table_.add_array(array);
    probes += array.is_static ? call_statement(Probe::StaticLocal, {number, table_.add_counter(), array.name})
                              : call_statement(array.jumped_over ? Probe::PassedArray : Probe::LocalArray,
                                               {number, array.name});
    function_.has_passed_arrays |= array.jumped_over && !array.is_static;
  }
  return probes;
}

}  // namespace opcount
