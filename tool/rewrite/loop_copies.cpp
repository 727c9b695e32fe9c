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
bool is_row(const Nest& nest) { return nest.loops.size() == 1 && !nest.loops.front()->sweeps.may_wrap; }

}  // namespace

std::string own_variable(const Loop& loop) {
  const std::string& name = loop.variable;
  if (!loop.variable_is_outer) return "";
  if (loop.init_sets_variable) return "__typeof__(" + name + ") " + name + " = 0; ";
  return "__typeof__(" + name + ") __opcount_start = " + name + ", " + name + " = __opcount_start; ";
}

std::string LoopCopies::start(const Loop& loop) const {
  return (loop.variable_is_outer ? unused : "") + own_variable(loop) + (loop.init_declares ? unused : "") +
         speller_.copy(loop.init) + " ";
}

/// `probe` is that of an access, up to its site.
std::string LoopCopies::sample(const Sample& sample, const std::string& probe) const {
  const std::string code = sample.kind == Kind::Element ? "__opcount_each" : speller_.copy(sample.range);
  return (sample.kind == Kind::AccessorCall ? "__opcount_sample_accessor("
          : sample.kind == Kind::CalleeCall ? "__opcount_sample_call("
                                            : probe + std::to_string(sample.site) + ", ") +
         code + "); ";
}

std::string LoopCopies::of_statements(const Regular& regular, const Samples& samples,
                                      bool sweeps_rows) const {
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
    text += sample(samples[index],
                   sweeps_rows ? "__opcount_sweep(" + std::to_string(index) + ", " : "__opcount_sample(");
  }
  return blocks == 0 ? text : text + std::string(blocks, '}') + " ";
}

std::string LoopCopies::level(const Nest& nest, std::size_t index) const {
  const Loop& loop = *nest.loops[index];
  const Sweeps& sweeps = nest.loops.front()->sweeps;
  Regular regular = sweeps.bodies.at(loop.header);
  const bool names_element = regular.locals.erase(loop.element) != 0;
  std::string inside;
  if (index + 1 == nest.loops.size()) {
    inside = of_statements(regular, nest.samples, is_row(nest));
  } else {
    for (const TokenRange local : regular.locals)
      if (local.last < nest.loops[index + 1]->header.first) inside += unused + speller_.copy(local) + " ";
    inside += level(nest, index + 1);
  }

  const auto probe = [&](const char* name) { return call_of(name, index); };
  if (loop.form == Loop::Form::RangeFor) {
    const std::string container = " : " + speller_.copy(loop.container) + ") ",
                      each = "auto&& __opcount_each";
    return "{ " + probe("begin_level") + "; for (" + unused + each + container + probe("count_trip") +
           "; for (" + unused + (names_element ? speller_.copy(loop.element) : each) + container + "{ if (!" +
           probe("sampling_elements") + ") break; " + inside + probe("sampled") + "; } } ";
  }
  const std::string &variable = loop.variable, step = speller_.copy(loop.step),
                    first = "__opcount_first_" + std::to_string(index),
                    last = "__opcount_last_" + std::to_string(index);
  const bool jumps = sweeps.may_wrap;
  return "{ " + start(loop) + "__typeof__(" + variable + ") " + first + " = " + variable +
         (jumps ? ", " + last + " = " + variable : "") + "; for (" + probe("begin_level") + "; " +
         (sweeps.calls_accessors ? "__opcount_rehearse(), " : "") + speller_.copy(loop.condition) + "; " +
         step + ") " + (jumps ? last + " = " + variable + ", " : "") + probe("count_trip") + "; for (" +
         variable + " = " + first + "; " + probe("sampling") + "; " + step + ", " + probe("sampled") +
         ") { " + (jumps ? "if (" + probe("is_at_last") + ") " + variable + " = " + last + "; " : "") +
         inside + "} } ";
}

std::string LoopCopies::of_nest(const Nest& nest) const {
  const std::size_t depth = nest.loops.size();
  std::string text = "{ __opcount_nest(" + std::to_string(depth) +
                     (nest.loops.front()->sweeps.may_wrap ? ", 3); " : ", 2); ");
  if (is_row(nest)) text += call_of("firsts", nest.samples.size()) + "; ";
  if (is_row(nest) && std::ranges::none_of(nest.samples, is_call)) return text + level(nest, 0) + "} ";
  return text + "do " + level(nest, 0) + "while (" + call_of("must_repeat", depth) + "); } ";
}

std::string LoopCopies::of_condition(const Loop& loop, const Samples& samples) const {
  if (samples.empty()) return "";
  std::string text = "{ " + start(loop);
  for (const Sample& each : samples) text += sample(each, "__opcount_constant(");
  return text + (std::ranges::any_of(samples, is_call) ? "__opcount_end_single_samples(); } " : "} ");
}

std::string LoopCopies::of_trips(const Loop& loop) const {
  return "{ " + start(loop) + "for (; " + speller_.copy(loop.condition) + "; " + speller_.copy(loop.step) +
         ") ++__opcount_left; } ";
}

std::string LoopCopies::of_flagged(const Loop& loop, unsigned bit, const Samples& samples) const {
  return call_of("each_flagged", bit) + " { __opcount_go_to_trip(" + loop.variable + "); " +
         of_statements(loop.sweeps.conditional.at(samples.front().range), samples) + "} ";
}

}  // namespace opcount
