// A loop whose accesses are all affine, but some conditional, runs in strips and flags the trips that make
// them. They may be those of its callee.
#include <algorithm>
#include <utility>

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

bool has_plain_header(const Node& node, const Source& source) {
  return !node.loop->claims_independence && !follows_pragma(node.loop->header.first, source) &&
         is_alike_in_all_visits(node.child_by(Node::Entry::Condition)) &&
         is_alike_in_all_visits(node.child_by(Node::Entry::Step));
}

/// The bits that the conditional ones among `accesses` need. None if some other is not `swept`: with one
/// probe left the loop stays scalar, and flags would gain little.
std::optional<std::size_t> bits_for(std::set<TokenRange> accesses, const Conditional& conditional,
                                    std::initializer_list<const Regular*> swept) {
  std::size_t bits = 0;
  for (const auto& [range, regular] : conditional) {
    const bool is_access = !regular.accesses.empty() && accesses.erase(range) != 0;
    bits += is_access || !regular.accessor_calls.empty();
  }
  for (const Regular* regular : swept)
    for (const TokenRange range : regular->accesses) accesses.erase(range);
  return accesses.empty() && bits <= most_bits ? std::optional(bits) : std::nullopt;
}

}  // namespace

void Lowering::open_strips(const Node& node) {
  const Sweeps& sweeps = node.loop->sweeps;
  const bool callee_flags =
      may_force_inlining_ && sweeps.flagging_calls.size() == 1 &&
      std::ranges::any_of(sweeps.flagging_callees, [&](TokenRange body) { return stores_flags(body); });
  if ((sweeps.conditional.empty() && !callee_flags) || !has_plain_header(node, source_)) return;
  std::set<TokenRange> accesses;
  for (const Node::Entry part : {Node::Entry::Condition, Node::Entry::Step, Node::Entry::Body})
    add_accesses(node.child_by(part), accesses);
  const std::optional<std::size_t> bits =
      bits_for(accesses, sweeps.conditional, {&sweeps.condition, &sweeps.bodies.at(node.loop->header)});
  if (!bits || (*bits == 0 && !callee_flags)) return;
  loops_.back().strip_edit = add_edit(node.child_by(Node::Entry::Body)->range);
  if (*bits != 0) loops_.back().flags = {&sweeps.conditional};
}

bool Lowering::is_flagging(const Sample& call) const {
  const OpenLoop& open = loops_.back();
  return call.kind == Sample::Kind::CalleeCall && open.strip_edit && !open.flags.conditional &&
         open.loop->sweeps.flagging_calls.contains(call.range);
}

bool Lowering::stores_flags(TokenRange body) const {
  const Callee& callee = plan_.callees.at(body);
  const auto root = plan_.roots.find(body);
  if (!callee.conditional || root == plan_.roots.end()) return false;
  std::set<TokenRange> accesses;
  add_accesses(&root->second.node, accesses);
  return bits_for(accesses, *callee.conditional, {&callee.regular}).value_or(0) != 0;
}

/// Returns the bit that its trips set, or none.
unsigned Lowering::flag(const Sample& sample) {
  auto& [conditional, by_bit] = loops_.empty() ? callee_flags_ : loops_.back().flags;
  if (!conditional) return none;
  const auto found = conditional->find(sample.range);
  if (found == conditional->end() || (sample.site != none && found->second.accesses.empty())) return none;
  auto group =
      std::ranges::find(by_bit, sample.range, [](const Samples& each) { return each.front().range; });
  if (group == by_bit.end()) group = by_bit.emplace(group);
  group->push_back(sample);
  return group - by_bit.begin();
}

void Lowering::flag_accessor_calls(const Conditional& conditional, const std::string& when) {
  for (const auto& [range, regular] : conditional)
    for (const Sample& call : calls_of(regular))
      swept_call(call, when, call_of("flag_bit", flag(call)) + ", ");
}

std::string Lowering::close_flags_of_callee(std::string& opening) {
  if (!callee_flags_.conditional) return "";
  flag_accessor_calls(*callee_flags_.conditional, "__opcount_is_flagged");
  const auto [conditional, by_bit] = std::exchange(callee_flags_, {});
  opening += " " + call_of("flags_of_call", by_bit.size()) + ";";
  std::string tests;
  for (unsigned bit = 0; bit < by_bit.size(); ++bit)
    tests += "if (" + call_of("is_asked_for", bit) + ") { " +
             copies_.of_statements(conditional->at(by_bit[bit].front().range), by_bit[bit]) + "} else ";
  table_.has_strips = true;
  return tests;
}

std::string Lowering::close_strips() {
  const OpenLoop& open = loops_.back();
  if (!open.strip_edit) return "";
  const Loop& loop = *open.loop;
  const auto& [conditional, by_bit] = open.flags;
  if (conditional) flag_accessor_calls(*conditional, "1");
  std::string after = conditional ? "" : copies_.of_flagging_call(loop);
  for (unsigned bit = 0; bit < by_bit.size(); ++bit) after += copies_.of_flagged(loop, bit, by_bit[bit]);

  Edit& body = probes_.edits[*open.strip_edit];
  body.before = "{ __opcount_strip_loop(" + speller_.copy(loop.step) + ") { " +
                (conditional ? "__opcount_flags_of_trip(); " : "");
  body.after = (conditional ? " } " : " __opcount_end_flagged_trip(); } ") + rehearsed(loop, after) + "}";
  add_edit(loop.condition, "(void)sizeof(", "), __opcount_next_strip(" + loop.variables.front().name + ")",
           /*is_statement=*/false);
  add_edit(loop.step, "(void)sizeof(", ")", /*is_statement=*/false);
  table_.has_strips = true;
  return "__opcount_strips(); " + rehearsed(loop, copies_.of_trips(loop));
}

}  // namespace opcount
