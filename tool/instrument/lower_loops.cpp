#include <algorithm>
#include <utility>

#include "instrument/lowering.h"

namespace opcount {
namespace {

using Entry = Node::Entry;

std::vector<unsigned> sum_of(std::vector<unsigned> flow, const std::vector<unsigned>& more) {
  flow.insert(flow.end(), more.begin(), more.end());
  return flow;
}

bool is_by_team(LoopRole role) { return role == LoopRole::Team || role == LoopRole::Shared; }

bool continues_in_kernel(const Node& node, bool is_in_kernel) {
  if (node.kind == Node::Kind::Continue) return is_in_kernel || !node.kernel.empty();
  return !node.loop && std::ranges::any_of(node.children, [&](const auto& child) {
    return continues_in_kernel(*child.second, is_in_kernel || !node.kernel.empty());
  });
}

/// Declares the loop's variables again, since a copy of a header must not change the program's.
std::string own_variables(const Loop& loop) {
  std::string text;
  for (const auto& [name, is_outer, is_set] : loop.variables) {
    if (!is_outer) continue;
    const std::string outer = own_variable("outer", name);
    text += "__attribute__((__unused__)) __typeof__(" + name + ") " +
            (is_set ? name + " = 0; " : outer + " = " + name + ", " + name + " = " + outer + "; ");
  }
  return text;
}

bool has_text(const std::vector<Edit>& edits) {
  return std::ranges::any_of(edits,
                             [](const Edit& edit) { return !edit.before.empty() || !edit.after.empty(); });
}

}  // namespace

void Lowering::loop(const Node& node, const Flow& flow, std::size_t edit) {
  const Loop& loop = *node.loop;
  const unsigned index = table_.add_loop(loop.where, loop.role);
  const bool is_announced = loop.guarded && loop.role != LoopRole::Steps && !function_.in_launch;
  if (is_announced)
    (function_.closed_kernel != none ? table_.kernel(function_.closed_kernel).launches
                                     : function_.outermost_loops)
        .push_back(index);
  table_.loop(index).resweeps = loop.resweeps;
  std::string before = stride_probes_of(node);
  if (node.spawns_tasks) before += spawn(node);
  before += traced_loop(loop, index);
  const bool was_in_launch = function_.in_launch;
  function_.in_launch |= opens_launch(loop);

  // A `continue` in the initialiser belongs to the loop outside.
  if (!loop.is_canonical) parts(node, flow, before);
  function_.loops.push_back({&loop});
  if (gpu_) gpu_->open_loop(node);
  if (loop.counts_in_locals) function_.loops.back().sums.emplace();
  std::string replay;
  if (loop.is_canonical) {
    bool must_replay = false;
    const std::string headers = canonical_loop(node, flow, index, must_replay);
    if (must_replay)
      replay = (node.once_per_team ? "if (" + call(Probe::LeadsTeam) + ") { " : "{ ") + offer_in_trip() +
               headers + "} ";
  } else {
    serial_loop(node, flow, index, edit);
  }
  before += function_.loops.back().sums.value_or("") + runs_before_loop(index) + replay;
  if (is_announced || table_.loop(index).team_runs != 0)
    before.insert(0, call_statement(is_by_team(loop.role) ? Probe::TeamLoop : Probe::Loop, {index}));
  function_.loops.pop_back();
  function_.in_launch = was_in_launch;

  const Wrapper sums = gpu_ ? gpu_->close_loop() : Wrapper{};
  before += sums.before;
  if (before.empty() && probes_.edits[edit].before.empty()) return;
  probes_.edits[edit].before = "{ " + before + probes_.edits[edit].before;
  probes_.edits[edit].after = sums.after + " }";
}

Lowering::Flow Lowering::loop_body(const Node& node, unsigned index, const std::string& first_probes) {
  const Node* const inner = node.child_by(Entry::Body);
  if (!inner) return {};
  const std::size_t element_edit = add_edit(inner->range);
  const unsigned next_loop = table_.table().loops.size();
  unsigned trips = none;
  const Node* const element = node.child_by(Entry::Element);
  const std::string trip = traced_trip(index);
  const Flow at_end = body(*inner, &trips,
                           std::exchange(function_.task_probe, "") + (element ? "" : trip) + first_probes +
                               offer_in_trip() + name_arrays(node.header_arrays) +
                               (node.loop->claims_independence ? call_statement(Probe::KeepScalar) : ""));
  const bool has_inner_loop = node.loop->nests_perfectly && next_loop < table_.table().loops.size();
  table_.loop(index).trips = trips;
  table_.loop(index).iterations = has_inner_loop ? table_.loop(next_loop).iterations : trips;

  if (element) {
    const std::string probes =
        as_statements(count(*element, {trips})) + std::exchange(function_.element_declaration, "");
    if (!probes.empty() || !trip.empty())
      probes_.edits[element_edit] = {inner->range, "{ " + trip + probes, " }", true};
  }
  return at_end;
}

void Lowering::header_part(const Node* part, const Flow& flow, std::vector<std::string> probes) {
  if (!part) return;
  const std::size_t edit = part->anchor ? add_edit(part->anchor, "", "", /*is_statement=*/false) : 0;
  for (std::string& probe : count(*part, flow)) probes.push_back(std::move(probe));
  if (!probes.empty() && part->anchor) probes_.edits[edit] = {part->anchor, "(" + as_operands(probes), ")"};
}

void Lowering::serial_loop(const Node& node, const Flow& flow, unsigned index, std::size_t edit) {
  const Loop& loop = *node.loop;
  const Node *const inner = node.child_by(Entry::Body), *const condition = node.child_by(Entry::Condition),
                    *const step = node.child_by(Entry::Step);
  table_.loop(index).entries = flow;
  if (!inner) return;
  const std::size_t end_edit = add_edit(inner->range);
  std::string first_probes;
  if (loop.guarded && options_.pass != Options::Pass::DeviceSide && continues_in_kernel(*inner, false)) {
    OpenLoop& open = function_.loops.back();
    open.continues = {open.continues_of_kernels = table_.add_counter()};
    first_probes = ShortBody::Counter{open.continues_of_kernels}.declaration(Probe::Branch);
  }
  Flow back_edges = loop_body(node, index, first_probes);

  std::string at_end;
  if (!loop.body_escapes && !inner->entered && !source_.has_conditional(inner->range)) {
    back_edges = {table_.loop(index).trips};
  } else {
    if (back_edges.empty()) back_edges = {new_counter(node, at_end)};
    back_edges = sum_of(back_edges, function_.loops.back().continues);
  }
  const Flow tests = loop.form == Loop::Form::Do ? back_edges : sum_of(flow, back_edges);
  if (loop.form != Loop::Form::RangeFor) {
    if (condition) header_part(condition, tests, offer_in_test(*condition));
    header_part(step, back_edges);
  } else if (condition && step) {
    // The hidden operations have no text, so their probes go wherever a trip ends.
    const std::string test = as_statements(count(*condition, tests));
    const std::string next = as_statements(count(*step, back_edges)) + test;
    probes_.edits[edit].before += test;
    at_end += next;
    for (const Node* jump : function_.loops.back().continue_statements)
      if (!next.empty()) add_edit(jump->range, next);
  }
  if (!at_end.empty()) probes_.edits[end_edit] = {inner->range, "{ ", " " + at_end + "}", true};
}

/// Returns a copy of the nest's headers, with their probes.
std::string Lowering::canonical_loop(const Node& node, const Flow& flow, unsigned index, bool& must_replay) {
  const Loop& loop = *node.loop;
  const Node* const inner = node.child_by(Entry::Body);
  table_.loop(index).entries = flow;
  std::string inside;
  if (!inner) return inside;
  if (!loop.collapses_next) {
    loop_body(node, index, "");
  } else {
    // The trips of an outer loop are known only from a replay.
    must_replay |= loop.can_be_replayed;
    const unsigned trips = new_counter(node, inside),
                   next = table_.add_loop(inner->loop->where, LoopRole::Launch);
    function_.loops.push_back({&*inner->loop});
    inside += canonical_loop(*inner, {trips}, next, must_replay);
    function_.loops.pop_back();
    table_.loop(index).trips = trips;
    table_.loop(index).iterations = table_.loop(next).iterations;
  }

  std::vector<Edit> outer = std::exchange(probes_.edits, {});
  std::string before = own_variables(loop);
  std::string picks;
  const Flow trips = {table_.loop(index).trips};
  parts(node, flow, picks);
  if (const Node* test = node.child_by(Entry::Condition))
    header_part(test, sum_of(flow, trips), offer_in_test(*test));
  header_part(node.child_by(Entry::Step), trips);
  const bool has_probes = has_text(probes_.edits) || !picks.empty() || !loop.counting_operands.empty();
  const std::string header = printer_.copy(loop.header, probes_.edits);
  probes_.edits = std::move(outer);

  if (loop.can_be_replayed) {
    must_replay |= has_probes;
    for (const TokenRange operand : loop.counting_operands)
      wrap(operand, call_around(loop.form == Loop::Form::RangeFor ? Probe::UnseenRange : Probe::Unseen));
  } else if (has_probes || loop.collapses_next) {
    for (const unsigned counter : flow)
      table_.add_gap(loop.where, {"an OpenMP loop's header that may have side effects"}, counter);
  }
  return before + picks + header + " { " + inside + "} ";
}

}  // namespace opcount
