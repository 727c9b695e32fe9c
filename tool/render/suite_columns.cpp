#include "render/suite_columns.h"

#include "render/op_table.h"

namespace opcount {

std::vector<SuiteColumn> standing_columns() {
  std::vector<SuiteColumn> columns = {{"Iterations", &KernelCounts::iterations},
                                      {"Kernels", &KernelCounts::launches},
                                      {"FLOPS", &KernelCounts::flops}};
  const auto add_footprint = [&](const std::string& prefix, Footprint KernelCounts::* footprint) {
    const auto add = [&](const char* suffix, auto figure) {
      columns.push_back({prefix + suffix,
                         [=](const KernelCounts& kernel) { return std::invoke(figure, kernel.*footprint); },
                         true});
    };
    add("Touched", &Footprint::touched);
    add("", &Footprint::moved);
    add("Read", &Footprint::read);
    add("Written", &Footprint::written);
    add("AtomicModifyWritten", &Footprint::atomic);
  };
  add_footprint("LoopBytes", &KernelCounts::by_launch);
  add_footprint("Bytes", &KernelCounts::by_rep);
  return columns;
}

std::vector<SuiteColumn> type_columns(const std::string& type, const std::vector<std::string>& ops) {
  std::vector<SuiteColumn> columns;
  const auto add = [&](const std::string& name, const std::vector<std::string>& summed) {
    columns.push_back({type + "_" + name, [=](const KernelCounts& kernel) {
                         WideCount sum = 0;
                         for (const std::string& op : summed) sum += count_of(kernel.ops, type, op);
                         return sum;
                       }});
  };
  add("ops", operations_between("add", "bit_rsh"));
  for (const std::string& op : ops) add(op, {op});
  return columns;
}

}  // namespace opcount
