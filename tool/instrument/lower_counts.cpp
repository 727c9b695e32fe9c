// What one node counts, in each of its instantiations.
#include "instrument/lowering.h"

namespace opcount {

std::vector<std::string> Lowering::count(const Node& node, const Flow& flow) {
  const auto entered = table_.metadata().enter(node, flow);
  links_.add_calls(node, flow);
  std::vector<std::string> probes = gpu_probes(node);
  const Tally common = common_tally(node.visits);
  table_.add(common, flow);

  std::vector<Tally> remainders;
  std::vector<unsigned> classes;
  classes.reserve(node.visits.size());
  for (const Visit& visit : node.visits)
    classes.push_back(class_of(remainders, without(visit.tally, common)));
  const Where where = source_.tokens[node.range.first].where;
  if (remainders.size() > 1) {
    std::map<unsigned, unsigned> counters;
    const auto counter_of = [&](unsigned index) {
      if (remainders[index].empty()) return none;
      const auto [entry, is_new] = counters.try_emplace(index);
      if (is_new) table_.add(remainders[index], std::vector{entry->second = table_.add_counter()});
      return entry->second;
    };
    const unsigned unknown = table_.add_counter();
    table_.add_gap(where, {"operations that differ between instantiations which cannot be told apart"},
                   unknown);
    const std::string picked = pick(select_by_features(node.visits, classes), unknown, counter_of);
    probes.push_back(gpu_ ? gpu_->add(picked) : call(Probe::Hit, {picked}));
  }
  if (node.reads_volatile || node.writes_volatile)
    probes.push_back(call(Probe::Yield, {node.writes_volatile}));
  if (node.may_allocate) probes.push_back(allocation_probe_of(node));

  for (const auto& [range, each] : node.scalable_calls) scalable_call(range, each);
  test_arms(node);
  statement_expressions(node, flow);
  for (const auto& [key, child] : node.children)
    if (child->entry == Node::Entry::Operand) expression(*child);
  accesses(node, flow);
  for (const BlockCopy& copy : node.block_copies) block_copy(copy, flow);
  for (const auto& [callee, each] : node.modelled_calls) modelled_call(callee, each);
  return probes;
}

std::string Lowering::pick(const Selector& selector, unsigned otherwise,
                           const std::function<unsigned(unsigned)>& number_of) const {
  ProbeArguments types;
  for (const auto& [feature, in_detail] : selector.looks) {
    std::string type =
        feature.kind == Feature::Kind::Parameter ? feature.parameter : printer_.copy(feature.range);
    if (feature.kind == Feature::Kind::Expression) type = "decltype(" + type + ")";
    if (in_detail) type = instance(Probe::Detail, {type});
    types.emplace_back(type + (feature.is_pack ? "..." : ""));
  }
  ProbeArguments table = {instance(Probe::Key, types) + "()", otherwise};
  for (const auto& [key, index] : selector.classes) table.insert(table.end(), {key, number_of(index)});
  return instance(Probe::Pick, table) + "()";
}

}  // namespace opcount
