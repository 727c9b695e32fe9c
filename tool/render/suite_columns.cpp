#include "render/suite_columns.h"

#include "render/op_table.h"
#include "support/error.h"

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

std::vector<SuiteColumn> extra_columns() {
  return {{"BytesLoaded", &KernelCounts::bytes_loaded},
          {"BytesStored", &KernelCounts::bytes_stored},
          {"Barriers", &KernelCounts::barriers}};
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

KernelCounts whole_run_as_kernel(const Profile& profile) {
  KernelCounts whole;
  static_cast<Counts&>(whole) = profile.totals;
  whole.name = "total";
  whole.reps = 1;
  whole.modelled = profile.modelled;
  whole.uncounted = profile.uncounted;
  return whole;
}

void require_counts(const Profile& profile, const std::string& name) {
  if (profile.level == Profile::Level::Time)
    throw InputError(name + " has no counts, since it was made at --level=time");
}

}  // namespace opcount
