// The scopes of kernels, and of the OpenMP tasks that work for them.
#include "rewrite/lowering.h"

namespace opcount {

std::optional<Lowering::Flow> Lowering::counters_of_callees(const Node& kernel) const {
  // Each costs a few instructions in every rep.
  constexpr std::size_t most_counters = 32;
  if (!kernel.kernel_is_closed.value_or(false)) return std::nullopt;
  Flow counters;
  for (const TokenRange body : kernel.kernel_callees) {
    const auto found = watched_.find(body);
    if (found == watched_.end() || !may_force_inlining_ || kernel.is_declaration) return std::nullopt;
    counters.insert(counters.end(), found->second.begin(), found->second.end());
  }
  return counters.size() <= most_counters ? std::optional(counters) : std::nullopt;
}

unsigned Lowering::open_kernel(const Node& node, std::string& probes) {
  const unsigned index = table_.add_kernel(node.kernel, node.kernel_line, node.kernel_is_shared);
  if (!loops_.empty()) ++loops_.back().kernels;
  const std::optional<Flow> watched = counters_of_callees(node);
  if (!watched) {
    probes += call_of(node.kernel_is_global ? "global" : "kernel", index) + "; ";
    return index;
  }
  // The first counter is of all its reps, and the second of those that the runtime was not told of.
  const unsigned reps = table_.add_counter();
  table_.kernel(index).first_counter = table_.add_counter();
  probes += "__opcount_closed_kernel(" + std::to_string(index) + ", " + std::to_string(reps) + "); ";
  table_.kernel(index).callee_counters = *watched;
  for (const unsigned counter : *watched)
    probes +=
        "__opcount_watch(" + std::to_string(counter) + ", " + std::to_string(table_.add_counter()) + "); ";
  closed_kernel_ = index;
  return index;
}

void Lowering::close_kernel(unsigned index) {
  if (!loops_.empty()) --loops_.back().kernels;
  if (closed_kernel_ != index) return;
  table_.kernel(index).end_counter = table_.counters();
  closed_kernel_ = none;
}

std::string Lowering::spawn(const Node& node) {
  const Token& pragma = source_.tokens[node.range.first];
  const std::string_view text =
      source_.files[pragma.where.file].text.substr(pragma.begin, pragma.end - pragma.begin);
  const std::string name = "__opcount_spawner_" + std::to_string(node.range.first);
  // Without a default clause, the task takes a copy of the variable unasked.
  if (node.has_default_clause) {
    const std::size_t clause = pragma.from_macro ? std::string_view::npos : text.find("default");
    if (clause == std::string_view::npos) {
      table_.add_gap(pragma.where, {"which kernel the tasks of this macro work for"}, none);
      return "";
    }
    probes_.insertions.push_back(
        {pragma.where.file, static_cast<unsigned>(pragma.begin + clause), "firstprivate(" + name + ") "});
  }
  task_probe_ = "__opcount_task(" + name + (node.loop ? ", 0); " : ", 1); ");
  return (node.loop ? "__opcount_task_loop(" : "__opcount_spawner(") + name + "); ";
}

}  // namespace opcount
