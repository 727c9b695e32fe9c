// Before a loop, one copy of its header counts the trips, and another runs two of them for their addresses.
#include "rewrite/lowering.h"

namespace opcount {

std::string Lowering::operand(unsigned number) const {
  if (number == none) return "__opcount_none";
  return in_accessor_ ? call_of("in_accessor", number) : std::to_string(number);
}

std::string Lowering::sweeps(const OpenLoop& open) {
  const Loop& loop = *open.loop;
  if (!loop.sweeps) return "";
  const Sweeps& plan = *loop.sweeps;
  const auto calling = [&](const std::set<TokenRange>& calls, const char* phase) {
    std::string text;
    for (const TokenRange call : calls) {
      text += "(void)(" + speller_.copy(call) + "); ";
      add_edit(call, "__opcount_swept((__opcount_begin_swept(), ", "))", /*is_statement=*/false);
    }
    return text.empty() ? text : phase + text + "__opcount_rehearse(); ";
  };

  std::string once, each_trip;
  for (const auto& [range, site] : open.constant)
    once += "(void)&__opcount_touch_as_is(" + std::to_string(site) + ", " + speller_.copy(range) + "); ";
  if (!loop.is_canonical) once += calling(plan.calls_in_condition, "__opcount_sample_once(); ");
  for (std::size_t at = 0; at < open.swept.size(); ++at) {
    const auto& [range, site] = open.swept[at];
    each_trip += "__opcount_sweep(" + std::to_string(at) + ", " + std::to_string(site) + ", " +
                 speller_.copy(range) + "); ";
  }
  each_trip += calling(plan.calls_in_body, "__opcount_sample_trip(); ");
  if (once.empty() && each_trip.empty()) return "";

  // A copy may not use all that the header declares.
  const std::string unused = "__attribute__((__unused__)) ";
  const std::string init = (loop.outer_variable.empty() ? unused : "") + speller_.copy(loop.init),
                    step = speller_.copy(loop.step),
                    variable = loop.outer_variable.empty() ? "" : unused + own_variable(loop);
  std::string copies = variable + init + " " + once;
  if (!each_trip.empty()) {
    copies = call_of("sweeps", open.swept.size()) + "; { " + copies +
             (plan.calls_accessors ? "for (; __opcount_rehearse(), " : "for (; ") +
             speller_.copy(loop.condition) + "; " + step + ") ++__opcount_trips; } { " + variable + "for (" +
             init + " __opcount_sampling(); " + step + ", ++__opcount_trip) { ";
    for (const TokenRange local : plan.locals) copies += unused + speller_.copy(local) + " ";
    copies += each_trip + "} } ";
  }
  if (plan.calls_accessors) copies = "__opcount_rehearse(); " + copies + "__opcount_perform(); ";
  return "if (__opcount_sweeping()) { " + copies + "} ";
}

}  // namespace opcount
