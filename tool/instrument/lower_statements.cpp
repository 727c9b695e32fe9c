#include <algorithm>
#include <utility>

#include "instrument/lowering.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {
namespace {

using Entry = Node::Entry;
using Kind = Node::Kind;

/// Each costs an addition whenever its body runs.
constexpr std::size_t most_branches = 16;

bool is_block(const Node& node) { return node.kind == Kind::Block || node.kind == Kind::SwitchBlock; }

}  // namespace

TokenRange opening_of(const Node& block) {
  const unsigned token = block.probes_after != none ? block.probes_after : block.range.first;
  return {token, token};
}

std::string call_of(const std::string& probe, unsigned number) {
  return "__opcount_" + probe + "(" + std::to_string(number) + ")";
}

std::string operand(unsigned number) { return number == none ? "__opcount_none" : std::to_string(number); }

std::string as_statements(const std::vector<std::string>& probes) {
  std::string text;
  for (const std::string& probe : probes) text += probe + "; ";
  return text;
}

std::string as_operands(const std::vector<std::string>& probes) {
  std::string text;
  for (const std::string& probe : probes) text += "(void)" + probe + ", ";
  return text;
}

std::size_t Lowering::add_edit(TokenRange range, std::string before, std::string after, bool is_statement) {
  probes_.edits.push_back({range, std::move(before), std::move(after), is_statement});
  return probes_.edits.size() - 1;
}

bool Lowering::has_hits(const Node& node) const {
  return node.hit_line && first_statement_.at(*node.hit_line) == node.hit_token &&
         !source_.files[node.hit_line->file].origin_of(node.hit_line->line).is_new;
}

bool Lowering::has_own_counts(const Node& node) const {
  const auto counts = [](const Visit& visit) { return !visit.tally.empty(); };
  return has_hits(node) || node.loop || node.kind == Kind::Continue ||
         std::ranges::any_of(node.visits, counts);
}

unsigned Lowering::new_counter(const Node& node, std::string& probes) {
  const unsigned counter = table_.add_counter();
  probes += step_of(node, counter) + "; ";
  return counter;
}

std::string Lowering::BranchCounter::declaration(const std::string& probe, const std::string& arm) const {
  return "__opcount_" + probe + "(" + std::to_string(counter) + (is_in_branch ? ", 1, " : ", 0, ") +
         (less == none ? "__opcount_no_arm" : call_of(arm, less)) + "); ";
}

void Lowering::test_arms(const Node& node) {
  std::map<TokenRange, std::vector<const Node*>> choices;
  for (const auto& [key, arm] : node.children)
    if (branches_ && arm->choice && arm->choice->test && !arm->entered && arm->kind != Kind::Label && arm->kernel.empty() &&
        has_own_counts(*arm) && (arm->entry == Entry::Body || arm->anchor))
      choices[arm->choice->test].push_back(arm.get());
  for (const auto& [test, arms] : choices) {
    if (branches_->size() + arms.size() > most_branches) return;
    const unsigned first = tested_arms_[arms.front()] = table_.add_counter();
    branches_->push_back({first, open_arms_ > 0});
    if (arms.size() == 2) branches_->push_back({tested_arms_[arms.back()] = table_.add_counter(), open_arms_ > 0, first});
    add_edit(test, "__opcount_test(" + call_of("arm", first) + (arms.front()->choice->outcome ? ", 1, " : ", 0, ") +
                       (arms.size() == 2 ? call_of("arm", branches_->back().counter) : "__opcount_no_arm") + ", ",
             ")", /*is_statement=*/false);
  }
}

unsigned Lowering::tested_counter(const Node& node) const {
  const auto found = tested_arms_.find(&node);
  return found == tested_arms_.end() ? none : found->second;
}

std::string Lowering::step_of(const Node& node, unsigned counter) {
  if (!branches_ || branches_->size() == most_branches)
    return (node.starts_thread ? "__opcount_enter(" : "__opcount_hit(") + operand(counter) + ")";
  branches_->push_back({counter, open_arms_ > 1});
  return call_of("taken", counter);
}

/// The opening probes of a short body, whose own counter is `own`, if any.
std::string Lowering::declare_branches(const Node& node, unsigned own) {
  const Branches branches = *std::exchange(branches_, std::nullopt);
  std::string probes;
  for (const BranchCounter& branch : branches) probes += branch.declaration(loop_sums_ ? "loop_branch" : "branch", "arm");
  if (loop_sums_) {
    *loop_sums_ = branches;
    loop_sums_->push_back({own, false});
    return probes + call_of("loop_body", own) + "; ";
  }
  if (own == none) return probes;
  if (branches.empty()) return step_of(node, own) + "; ";
  return probes + "__opcount_body(" + std::to_string(own) +
         (node.starts_thread ? ", __opcount_entered); " : ", 1); ");
}

Lowering::Flow Lowering::body(const Node& node, unsigned* counter, const std::string& first_probes) {
  const bool has_braces = is_block(node);
  const std::size_t edit = has_braces ? add_edit(opening_of(node)) : add_edit(node.range, "{ ", " }");
  const llvm::SaveAndRestore arms(open_arms_, open_arms_ + 1);
  std::string probes = first_probes;
  Flow flow;
  // A kernel that is a block opens its scope inside its own braces, and counts there.
  const bool block_is_kernel = has_braces && !node.kernel.empty();
  const bool was_in_launch =
      std::exchange(in_launch_, node.kernel_is_global || (in_launch_ && !block_is_kernel));
  // The counter of a loop's trips also stands for its header, which is no part of such a kernel.
  if (block_is_kernel && counter && !loops_.empty())
    *std::exchange(counter, nullptr) = new_counter(node, probes);
  const unsigned kernel = block_is_kernel ? open_kernel(node, probes) : none;
  const bool counts_branches = node.is_short_body.value_or(false) && options_.sweeps && !branches_;
  if (const unsigned tested = tested_counter(node); tested != none)
    flow = {tested};
  else if (counter || (has_braces && has_own_counts(node)))
    flow = {counts_branches ? table_.add_counter() : new_counter(node, probes)};
  if (counter) *counter = flow.front();
  if (counts_branches) branches_.emplace(), open_arms_ = 0;
  const unsigned own = flow.empty() ? none : flow.front();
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
  in_launch_ = was_in_launch;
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
  const std::size_t edit = add_edit(node.range);
  if (node.kernel.empty()) return statement_itself(node, flow, edit);

  // Braces would end the scope of what a declaration declares.
  probes_.edits[edit].before = node.is_declaration ? "" : "{ ";
  const unsigned kernel = open_kernel(node, probes_.edits[edit].before);
  probes_.edits[edit].after = node.is_declaration ? " " + call_of("kernel_end", kernel) + ";" : " }";
  const bool was_in_launch = std::exchange(in_launch_, false);
  const bool falls_through =
      !statement_itself(node, {}, add_edit(node.range)).empty() && !node.leaves && !node.entered;
  close_kernel(kernel);
  in_launch_ = was_in_launch;
  return falls_through ? flow : Flow{};
}

Lowering::Flow Lowering::statement_itself(const Node& node, Flow flow, std::size_t edit) {
  std::string probes;
  Flow own = node.once_per_team ? Flow{} : flow;
  if (own.empty() && has_own_counts(node)) {
    if (node.once_per_team) probes += "if (__opcount_leads_team()) ";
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
  if (!node.arrays.empty()) probes_.edits[edit].after += " " + name_arrays(node.arrays);
  if (node.kind == Kind::Continue && !loops_.empty()) {
    OpenLoop& open = loops_.back();
    if (open.kernels > 0 && open.continues_of_kernels != none)
      probes_.edits[edit].before += call_of("taken", open.continues_of_kernels) + "; ";
    else
      open.continues.insert(open.continues.end(), flow.begin(), flow.end());
    open.continue_statements.push_back(&node);
  }
  if (is_block(node)) return block(node, flow);

  if (node.kind == Kind::Once) loops_.emplace_back();
  for (const auto& [key, child] : node.children)
    if (child->entry == Entry::Body && !node.loop)
      body(*child, nullptr,
           std::exchange(task_probe_, "") +
               (child->entered || child->kind == Kind::SwitchBlock ? "" : name_arrays(node.header_arrays)));
  if (node.kind == Kind::Once) loops_.pop_back();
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
    if (!probes_.edits.empty()) probes += "(void)(" + speller_.copy(child->range, probes_.edits) + "); ";
    probes += own;
    probes_.edits = std::move(outer);
  }
}

void Lowering::expression(const Node& node) {
  const std::size_t edit = node.anchor ? add_edit(node.anchor, "", "", /*is_statement=*/false) : 0;
  const llvm::SaveAndRestore arms(open_arms_, open_arms_ + 1);
  std::vector<std::string> probes;
  Flow flow;
  if (node.anchor && has_own_counts(node)) {
    const unsigned tested = tested_counter(node);
    flow = {tested != none ? tested : table_.add_counter()};
    if (tested == none) probes.push_back(step_of(node, flow.front()));
    if (has_hits(node)) table_.add(*node.hit_line, Quantity::Hits, flow);
  }
  for (std::string& probe : count(node, flow)) probes.push_back(std::move(probe));
  if (!node.unfolder.empty()) probes.push_back(node.unfolder);
  if (probes.empty() || !node.anchor) return;
  probes_.edits[edit].before = "(" + as_operands(probes);
  probes_.edits[edit].after = ")";
}

std::string Lowering::name_arrays(const std::set<Array>& arrays) {
  std::string probes;
  for (const Array& array : arrays) {
    std::string probe = array.is_static ? "static_local" : array.jumped_over ? "passed_array" : "local_array";
    probe += "(" + std::to_string(table_.add_array(array)) + ", ";
    if (array.is_static) probe += std::to_string(table_.add_counter()) + ", ";
    probes += "__opcount_" + probe + array.name + "); ";
    has_passed_arrays_ |= array.jumped_over && !array.is_static;
  }
  return probes;
}

}  // namespace opcount
