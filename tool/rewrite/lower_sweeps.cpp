// Gives each regular access to the outermost loop that can mark it, in place of a probe.
#include <algorithm>

#include "rewrite/lowering.h"

namespace opcount {
namespace {

using Kind = Sample::Kind;

const std::set<TokenRange>& ranges_of(const Regular& regular, Kind kind) {
  return kind == Kind::AccessorCall ? regular.accessor_calls
         : kind == Kind::CalleeCall ? regular.callee_calls
                                    : regular.accesses;
}

bool has_sample(const Sweeps& sweeps, const Loop& innermost, const Sample& sample) {
  const auto found = sweeps.bodies.find(innermost.header);
  return found != sweeps.bodies.end() && ranges_of(found->second, sample.kind).contains(sample.range);
}

void add_to(Nest& nest, const Sweeps& sweeps, const auto& open_loops, const Sample& sample) {
  if (nest.loops.empty())
    for (const auto& open : open_loops) nest.loops.push_back(open.loop);
  nest.sweeps = &sweeps;
  nest.samples.push_back(sample);
}

}  // namespace

std::string rehearsed(const Loop& loop, const std::string& copies) {
  return loop.sweeps.calls_accessors ? "__opcount_rehearse(); " + copies + "__opcount_perform(); " : copies;
}

std::string Lowering::operand(unsigned number) const {
  if (number == none) return "__opcount_none";
  return in_accessor_ ? call_of("in_accessor", number) : std::to_string(number);
}

bool Lowering::sweep(const Sample& sample) {
  const Loop* const own = loops_.empty() ? nullptr : loops_.back().loop;
  if (!own) return false;
  const bool is_in_header = own->form != Loop::Form::RangeFor && own->header.contains(sample.range);
  if (!is_in_header) return sweep_in_body(sample, loops_.size());
  // Marked before the loop around it, the header would fall outside its launch.
  const bool is_inner = loops_.size() > 1 && loops_[loops_.size() - 2].is_in_launch;
  if (sample.kind == Kind::Access && is_inner && sweep_in_body(sample, loops_.size() - 1)) return true;
  if (!ranges_of(own->sweeps.condition, sample.kind).contains(sample.range)) return false;
  loops_.back().condition.push_back(sample);
  return true;
}

/// For a sample in the body of the last of the first `depth` open loops.
bool Lowering::sweep_in_body(const Sample& sample, std::size_t depth) {
  const auto end = loops_.begin() + depth;
  const Loop* const own = end[-1].loop;
  for (auto outer = loops_.begin(); outer != end; ++outer) {
    // Marked before a loop that repeats launches, it would belong to none of them.
    const bool is_deeper = outer->loop != own || (sample.kind == Kind::CalleeCall && own->sweeps.calls_loops);
    if (!outer->loop || (is_deeper && !outer->is_in_launch) || !has_sample(outer->loop->sweeps, *own, sample))
      continue;
    add_to(outer->nests[own->header], outer->loop->sweeps, std::ranges::subrange(outer, end), sample);
    return true;
  }
  return false;
}

bool Lowering::offer_to_caller(const Sample& sample) {
  if (!callee_) return false;
  const Loop* const own = loops_.empty() ? nullptr : loops_.back().loop;
  if (ranges_of(callee_->regular, sample.kind).contains(sample.range))
    callee_samples_.push_back(sample);
  else if (own && has_sample(callee_->loops, *own, sample))
    add_to(callee_nests_[own->header], callee_->loops, loops_, sample);
  else
    return false;
  return true;
}

bool Lowering::is_in_swept_code() const {
  const Loop* const loop = loops_.empty() ? nullptr : loops_.back().loop;
  return loop ? !loop->sweeps.bodies.empty() : callee_ != nullptr;
}

/// `when` tells at run time whether the call's accesses have been marked.
void Lowering::swept_call(const Sample& call, const std::string& when, const std::string& first_probes) {
  if (call.kind == Kind::CalleeCall)
    add_edit(call.range, "(__opcount_begin_call(" + when + "), ", ")", /*is_statement=*/false);
  else
    add_edit(call.range, "__opcount_swept((" + first_probes + "__opcount_begin_swept(" + when + "), ", "))",
             /*is_statement=*/false);
}

Samples Lowering::calls_of(const Regular& regular) {
  Samples calls;
  for (const TokenRange range : regular.accessor_calls) calls.push_back({Kind::AccessorCall, range});
  if (may_force_inlining_)
    for (const TokenRange range : regular.callee_calls) calls.push_back({Kind::CalleeCall, range});
  return calls;
}

void Lowering::sweep_calls() {
  const Loop& own = *loops_.back().loop;
  Regular all;
  if (!own.is_canonical) all.accessor_calls = own.sweeps.condition.accessor_calls;
  const auto add_calls = [&](const Sweeps& sweeps) {
    if (!sweeps.bodies.contains(own.header)) return;
    Regular regular = sweeps.bodies.at(own.header);
    all.accessor_calls.merge(regular.accessor_calls);
    all.callee_calls.merge(regular.callee_calls);
  };
  for (const OpenLoop& outer : loops_)
    if (outer.loop) add_calls(outer.loop->sweeps);
  if (callee_) add_calls(callee_->loops);
  for (const Sample& call : calls_of(all)) {
    const bool is_offered = offer_to_caller(call);
    const bool is_swept = sweep(call);
    if (is_swept && is_flagging(call))
      add_edit(call.range, "(__opcount_begin_flagged_call(), ", ")", /*is_statement=*/false);
    else if (is_swept)
      swept_call(call, "1");
    else if (is_offered)
      swept_call(call, "__opcount_is_swept");
  }
}

std::string Lowering::sweeps(const Node& node) {
  sweep_calls();
  const OpenLoop& open = loops_.back();
  std::string text = copies_.of_condition(*open.loop, open.condition);
  for (const auto& [header, nest] : open.nests) {
    const auto is_offered = [&](const Sample& sample) {
      return has_sample(callee_->loops, *nest.loops.back(), sample);
    };
    if (callee_ && std::ranges::all_of(nest.samples, is_offered)) text += "if (!__opcount_is_swept) ";
    text += copies_.of_nest(nest);
  }
  if (text.empty()) return "";
  return std::string("if (__opcount_sweeping()") + (node.once_per_team ? " && __opcount_leads_team()" : "") +
         ") { " + rehearsed(*open.loop, text) + "} ";
}

/// The samples come last in the text, since a lambda's captures are laid out in the order of their first use.
void Lowering::sample_callee(const Root& root, std::size_t opening) {
  for (const Sample& call : calls_of(callee_->regular)) {
    swept_call(call, "__opcount_is_swept");
    callee_samples_.push_back(call);
  }
  std::string first_probes = " __opcount_take_offer(); if (!__opcount_is_sampled) {";
  const std::string of_bits = close_flags_of_callee(first_probes);
  probes_.edits[opening].after = first_probes + probes_.edits[opening].after;
  std::string samples = copies_.of_statements(callee_->regular, std::exchange(callee_samples_, {}));
  for (const auto& [header, nest] : std::exchange(callee_nests_, {}))
    samples += copies_.of_callees_nest(nest, callee_->regular);
  if (!of_bits.empty()) samples = of_bits + "{ " + samples + "} ";
  if (!callee_->result.empty()) samples += "return " + callee_->result + "; ";
  const unsigned brace = root.node.range.last;
  add_edit({brace, brace}, "} else { " + samples + "} ", "", /*is_statement=*/false);
}

}  // namespace opcount
