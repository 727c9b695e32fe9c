// GNU's `({ ... })`. A statement counts whole as it begins. Where a jump may leave such a block inside it,
// the operations that wait for the block are taken back at its start and counted again at its end. The
// table's amounts are modulo 2^64, so a negative one subtracts.
#include <algorithm>

#include "instrument/lowering.h"

namespace opcount {
namespace {

Tally negated(Tally tally) {
  for (auto& [item, amount] : tally) amount = -amount;
  return tally;
}

/// The node's visits, each with only what is pending at the block for its tally.
std::vector<Visit> pending_visits(const Node& node, TokenRange block) {
  std::vector<Visit> visits = node.visits;
  for (Visit& visit : visits) visit.tally = visit.pending[block];
  return visits;
}

/// For each visit, the first that is like it. Whole tallies are compared too, so that nothing is taken back
/// from an instantiation which the node itself could not tell apart, and so did not count.
std::vector<unsigned> first_alike(const std::vector<Visit>& visits) {
  std::vector<unsigned> firsts;
  firsts.reserve(visits.size());
  for (const Visit& visit : visits) {
    const auto is_alike = [&](const Visit& each) {
      return each.tally == visit.tally && each.pending == visit.pending;
    };
    firsts.push_back(std::ranges::find_if(visits, is_alike) - visits.begin());
  }
  return firsts;
}

}  // namespace

void Lowering::statement_expressions(const Node& node, const Flow& flow) {
  if (!flow.empty())
    for (const auto& [range, places] : node.jumping_blocks) take_back_pending(node, range, places);
  // A jump elsewhere in the expression, or earlier in a loop's header, may keep a block from running.
  const bool runs_with_node = node.jumping_blocks.empty() && node.entry != Node::Entry::Condition;
  for (const auto& [key, child] : node.children)
    if (child->entry == Node::Entry::StatementExpression) block(*child, runs_with_node ? flow : Flow{});
}

void Lowering::take_back_pending(const Node& node, TokenRange block, const JumpingBlock& places) {
  const auto counter_of = [&](const Tally& tally) {
    if (tally.empty()) return none;
    const unsigned counter = table_.add_counter();
    table_.add(tally, Flow{counter});
    return counter;
  };
  const std::vector<Visit> visits = pending_visits(node, block);
  const Tally common = common_tally(visits);
  std::string at_start, at_end;
  if (!common.empty()) {
    at_start = " " + step_of(node, counter_of(negated(common))) + ";";
    at_end = "(void)" + step_of(node, counter_of(common)) + "; ";
  }
  if (std::ranges::any_of(visits, [&](const Visit& visit) { return visit.tally != common; })) {
    const Selector selector = select_by_features(visits, first_alike(node.visits));
    const auto rest = [&](unsigned visit) { return without(visits[visit].tally, common); };
    const auto taking_back = [&](unsigned visit) { return counter_of(negated(rest(visit))); };
    const auto giving_back = [&](unsigned visit) { return counter_of(rest(visit)); };
    // Both are picked at the start, since the block may hide the names that tell instantiations apart.
    const std::string name = own_variable("pending", probes_.edits.size());
    at_start += " " + call(Probe::Hit, {pick(selector, none, taking_back)}) + ";";
    at_start += " const unsigned " + name + " = " + pick(selector, none, giving_back) + ";";
    at_end += "(void)" + call_statement(Probe::Hit, {name});
  }
  if (at_start.empty()) return;
  add_edit({places.opening, places.opening}, "", at_start);
  add_edit(places.result, at_end);
}

}  // namespace opcount
