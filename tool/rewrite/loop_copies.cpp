#include "rewrite/loop_copies.h"

#include <algorithm>

#include "rewrite/lowering.h"

namespace opcount {
namespace {

using Kind = Sample::Kind;

/// A copy may not use all that it declares.
constexpr const char* unused = "__attribute__((__unused__)) ";

bool is_call(const Sample& sample) {
  return sample.kind == Kind::AccessorCall || sample.kind == Kind::CalleeCall;
}

/// Whether its own accesses need no call into the runtime.
bool is_row(const Nest& nest) {
  return nest.loops.size() == 1 && nest.sweeps == &nest.loops.front()->sweeps && !nest.sweeps->may_wrap;
}

std::vector<Loop::Variable> variables_of(const Loop& loop, std::span<const Bump> bumps) {
  std::vector<Loop::Variable> variables = loop.variables;
  for (const Bump& bump : bumps) variables.push_back({bump.variable, bump.is_outer});
  return variables;
}

}  // namespace

std::string own_variables(const Loop& loop, std::span<const Bump> bumps) {
  std::string text;
  for (const auto& [name, is_outer, is_set] : variables_of(loop, bumps)) {
    if (!is_outer) continue;
    text += unused + ("__typeof__(" + name + ") ") +
            (is_set ? name + " = 0; "
                    : "__opcount_outer_" + name + " = " + name + ", " + name + " = __opcount_outer_" + name +
                          "; ");
  }
  return text;
}

std::string LoopCopies::start(const Loop& loop, std::span<const Bump> bumps) const {
  return own_variables(loop, bumps) + (loop.init_declares ? unused : "") + speller_.copy(loop.init) + " ";
}

/// `probe` is that of an access, up to its site.
std::string LoopCopies::sample(const Sample& sample, const std::string& probe,
                               std::span<const Bump> bumps) const {
  std::vector<Edit> unbumped;
  for (const Bump& bump : bumps)
    if (sample.range.contains(bump.range)) unbumped.push_back({bump.range, bump.variable, "", false, true});
  const std::string code =
      sample.kind == Kind::Element ? "__opcount_each" : speller_.copy(sample.range, unbumped);
  return (sample.kind == Kind::AccessorCall   ? "__opcount_sample_accessor("
          : sample.kind == Kind::CalleeCall   ? "__opcount_sample_call("
          : sample.kind == Kind::FlaggingCall ? "__opcount_sample_bit("
                                              : probe + std::to_string(sample.site) + ", ") +
         code + "); ";
}

std::string LoopCopies::of_statements(const Regular& regular, const Samples& samples, bool sweeps_rows,
                                      std::span<const Bump> bumps) const {
  std::multimap<unsigned, std::size_t> in_order;
  for (std::size_t index = 0; index < samples.size(); ++index)
    in_order.emplace(samples[index].range.last, index);
  std::string text;
  std::size_t blocks = 0;
  auto local = regular.locals.begin();
  for (const auto& [end, index] : in_order) {
    // A block for each, since one from an inner scope may hide another.
    for (; local != regular.locals.end() && local->last < end; ++local, ++blocks)
      text += std::string("{ ") + unused + speller_.copy(*local) + " ";
    text +=
        sample(samples[index],
               sweeps_rows ? "__opcount_sweep(" + std::to_string(index) + ", " : "__opcount_sample(", bumps);
  }
  return blocks == 0 ? text : text + std::string(blocks, '}') + " ";
}

std::string LoopCopies::locals_before(const Loop& loop, const Regular& around) const {
  std::string text;
  for (const TokenRange local : around.locals)
    if (local.last < loop.header.first) text += unused + speller_.copy(local) + " ";
  return text;
}

std::string LoopCopies::level(const Nest& nest, std::size_t index) const {
  const Loop& loop = *nest.loops[index];
  const Sweeps& sweeps = *nest.sweeps;
  Regular regular = sweeps.bodies.at(loop.header);
  const bool names_element = regular.locals.erase(loop.element) != 0;
  const std::string inside = index + 1 == nest.loops.size()
                                 ? of_statements(regular, nest.samples, is_row(nest), sweeps.bumps)
                                 : locals_before(*nest.loops[index + 1], regular) + level(nest, index + 1);
  return loop.form == Loop::Form::RangeFor ? range_level(loop, index, names_element, inside)
                                           : counted_level(loop, index, sweeps, inside);
}

std::string LoopCopies::range_level(const Loop& loop, unsigned index, bool names_element,
                                    const std::string& inside) const {
  const auto header = [&](const std::string& element) {
    return "for (" + (unused + element) + " : " + speller_.copy(loop.container) + ") ";
  };
  const std::string each = "auto&& __opcount_each";
  return "{ " + call_of("begin_level", index) + "; " + header(each) + call_of("count_trip", index) + "; " +
         header(names_element ? speller_.copy(loop.element) : each) + "{ if (!" +
         call_of("sampling_elements", index) + ") break; " + inside + call_of("sampled", index) + "; } } ";
}

std::string LoopCopies::counted_level(const Loop& loop, unsigned index, const Sweeps& sweeps,
                                      const std::string& inside) const {
  const std::span<const Bump> bumps = index == 0 ? sweeps.bumps : std::span<const Bump>();
  std::string step = speller_.copy(loop.step);
  for (const Bump& bump : bumps)
    if (!bump.is_in_test) step += (step.empty() ? "" : ", ") + speller_.copy(bump.range);
  const auto for_each_variable = [&](const char* probe) {
    std::string text;
    for (const Loop::Variable& variable : variables_of(loop, bumps))
      text += std::string("__opcount_") + probe + "(" + variable.name + "); ";
    return text;
  };
  const auto header = [&](const std::string& condition) {
    return "for (; " + condition + "; " + step + ") ";
  };
  const std::string counting =
      header((sweeps.calls_accessors ? "__opcount_rehearse(), " : "") + speller_.copy(loop.condition)) +
      "{ " + (sweeps.may_wrap ? for_each_variable("keep_last") : "") + call_of("count_trip", index) + "; } ";
  const std::string jump =
      "if (" + call_of("is_at_last", index) + ") { " + for_each_variable("go_to_last") + "} ";
  return "{ " + start(loop, bumps) + for_each_variable("keep_first") + call_of("begin_level", index) + "; " +
         counting + for_each_variable("go_to_first") + header(call_of("sampling", index)) + "{ " +
         (sweeps.may_wrap ? jump : "") + inside + call_of("sampled", index) + "; } } ";
}

std::string LoopCopies::of_nest(const Nest& nest) const {
  const std::size_t depth = nest.loops.size();
  std::string text =
      "{ __opcount_nest(" + std::to_string(depth) + (nest.sweeps->may_wrap ? ", 3); " : ", 2); ");
  if (is_row(nest)) text += call_of("firsts", nest.samples.size()) + "; ";
  if (is_row(nest) && std::ranges::none_of(nest.samples, is_call)) return text + level(nest, 0) + "} ";
  return text + "do " + level(nest, 0) + "while (" + call_of("must_repeat", depth) + "); } ";
}

std::string LoopCopies::of_callees_nest(const Nest& nest, const Regular& around) const {
  const std::size_t depth = nest.loops.size();
  return "{ " + locals_before(*nest.loops.front(), around) + call_of("inner_nest", depth) + "; " +
         level(nest, 0) + call_of("end_inner_nest", depth) + "; } ";
}

std::string LoopCopies::of_condition(const Loop& loop, const Samples& samples) const {
  if (samples.empty()) return "";
  std::string text = "{ " + start(loop, loop.sweeps.bumps);
  for (const Sample& each : samples) text += sample(each, "__opcount_constant(", {});
  return text + (std::ranges::any_of(samples, is_call) ? "__opcount_end_single_samples(); } " : "} ");
}

std::string LoopCopies::of_trips(const Loop& loop) const {
  return "{ " + start(loop, {}) + "for (; " + speller_.copy(loop.condition) + "; " +
         speller_.copy(loop.step) + ") ++__opcount_left; } ";
}

std::string LoopCopies::of_flagged(const Loop& loop, unsigned bit, const Samples& samples) const {
  return call_of("each_flagged", bit) + " { __opcount_go_to_trip(" + loop.variables.front().name + "); " +
         of_statements(loop.sweeps.conditional.at(samples.front().range), samples) + "} ";
}

std::string LoopCopies::of_flagging_call(const Loop& loop) const {
  const auto& [call, regular] = *loop.sweeps.flagging_calls.begin();
  return "__opcount_each_bit_of_callee() __opcount_each_flagged(__opcount_bit) { __opcount_go_to_trip(" +
         loop.variables.front().name + "); " + of_statements(regular, {{Kind::FlaggingCall, call}}) + "} ";
}

}  // namespace opcount
