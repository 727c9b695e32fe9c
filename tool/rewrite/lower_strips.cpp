// A loop whose accesses are all affine, but some conditional, runs in strips and flags the trips that make
// them.
#include <algorithm>

#include "opcount/abi.h"
#include "rewrite/lowering.h"

namespace opcount {
namespace {

constexpr std::size_t most_bits = 8 * sizeof(__opcount_trip_flags);

void add_accesses(const Node* node, std::set<TokenRange>& accesses) {
  if (!node) return;
  for (const Visit& visit : node->visits)
    for (const auto& [key, access] : visit.accesses) accesses.insert(key.range);
  for (const auto& [key, child] : node->children) add_accesses(child.get(), accesses);
}

/// The test and the step then run without probes.
bool is_alike_in_all_visits(const Node* part) {
  return part && part->children.empty() && std::ranges::all_of(part->visits, [&](const Visit& visit) {
           return visit.tally == part->visits.front().tally;
         });
}

/// It would be taken for the loop over the strips.
bool follows_pragma(unsigned token, const Source& source) {
  const Token &keyword = source.tokens[token], &before = source.tokens[token - 1];
  return before.where.file != keyword.where.file ||
         (before.end < keyword.begin &&
          !source.files[keyword.where.file].directives_between(before.end, keyword.begin).empty());
}

bool suits_strips(const Node& node, const Source& source) {
  const Loop& loop = *node.loop;
  const Sweeps& sweeps = loop.sweeps;
  if (sweeps.conditional.empty() || loop.claims_independence || follows_pragma(loop.header.first, source) ||
      !is_alike_in_all_visits(node.child_by(Node::Entry::Condition)) ||
      !is_alike_in_all_visits(node.child_by(Node::Entry::Step)))
    return false;
  std::set<TokenRange> accesses, flagged;
  for (const Node::Entry part : {Node::Entry::Condition, Node::Entry::Step, Node::Entry::Body})
    add_accesses(node.child_by(part), accesses);
  for (const auto& [range, regular] : sweeps.conditional)
    if (!regular.accessor_calls.empty() || (!regular.accesses.empty() && accesses.contains(range)))
      flagged.insert(range);
  // With one probe left the loop stays scalar, and flags would gain little.
  return !flagged.empty() && flagged.size() <= most_bits &&
         std::ranges::all_of(accesses, [&](TokenRange range) {
           return (flagged.contains(range) && loop.sweeps.conditional.at(range).accesses.contains(range)) ||
                  sweeps.condition.accesses.contains(range) ||
                  sweeps.bodies.at(loop.header).accesses.contains(range);
         });
}

}  // namespace

void Lowering::open_strips(const Node& node) {
  if (suits_strips(node, source_))
    loops_.back().strip_edit = add_edit(node.child_by(Node::Entry::Body)->range);
}

/// Returns the bit that its trips set, or none.
unsigned Lowering::flag(const Sample& sample) {
  if (loops_.empty() || !loops_.back().strip_edit) return none;
  OpenLoop& open = loops_.back();
  const auto found = open.loop->sweeps.conditional.find(sample.range);
  if (found == open.loop->sweeps.conditional.end() || (sample.site != none && found->second.accesses.empty()))
    return none;
  auto group =
      std::ranges::find(open.flagged, sample.range, [](const Samples& each) { return each.front().range; });
  if (group == open.flagged.end()) group = open.flagged.emplace(group);
  group->push_back(sample);
  return group - open.flagged.begin();
}

std::string Lowering::close_strips() {
  const OpenLoop& open = loops_.back();
  if (!open.strip_edit) return "";
  const Loop& loop = *open.loop;
  for (const auto& [range, regular] : loop.sweeps.conditional)
    for (const Sample& call : calls_of(regular))
      swept_call(call, "1", call_of("flag_bit", flag(call)) + ", ");
  std::string after;
  for (unsigned bit = 0; bit < open.flagged.size(); ++bit)
    after += copies_.of_flagged(loop, bit, open.flagged[bit]);

  Edit& body = probes_.edits[*open.strip_edit];
  body.before = "{ __opcount_strip_loop(" + speller_.copy(loop.step) + ") { __opcount_flags_of_trip(); ";
  body.after = " } " + rehearsed(loop, after) + "}";
  add_edit(loop.condition, "(void)sizeof(", "), __opcount_next_strip(" + loop.variables.front().name + ")",
           /*is_statement=*/false);
  add_edit(loop.step, "(void)sizeof(", ")", /*is_statement=*/false);
  table_.has_strips = true;
  return "__opcount_strips(); " + rehearsed(loop, copies_.of_trips(loop));
}

}  // namespace opcount
