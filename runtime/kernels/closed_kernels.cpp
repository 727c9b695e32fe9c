#include "kernels/closed_kernels.h"

#include <algorithm>

#include "counters/process.h"

int __opcount_reps_are_watched = 0;

namespace opcount::runtime {

Kernel& kernel_of(Unit& unit, unsigned index) {
  Kernel*& known = grown_at(unit.kernels, index);
  if (known) return *known;
  const Table::Kernel& marked = unit.table().kernels[index];
  known = &process().kernels[marked.name];
  if (known->line.number == 0 || unit.line_at(marked.place) < known->line)
    known->line = unit.line_at(marked.place);
  for (unsigned counter = marked.first_counter; counter < marked.end_counter; ++counter)
    grown_at(unit.closed_kernels, counter) = index + 1;
  return *known;
}

void credit_unannounced(Unit& unit, unsigned counter, std::uint64_t steps, unsigned thread) {
  if (counter >= unit.closed_kernels.size() || unit.closed_kernels[counter] == 0) return;
  const unsigned index = unit.closed_kernels[counter] - 1;
  const Table::Kernel& marked = unit.table().kernels[index];
  Kernel& kernel = *unit.kernels[index];
  const std::size_t share = counter - marked.first_counter - std::size_t{1};
  const unsigned meant = share < marked.callee_counters.size() ? marked.callee_counters[share] : counter;
  grown_at(grown_at(kernel.counters, unit.index()), meant) += steps;
  if (const Work& each = unit.work_of(meant); each.flops + each.bytes_loaded + each.bytes_stored != 0)
    kernel.threads[thread].add(each, steps);
  if (counter == marked.first_counter) {
    // In integers, which raise none of the program's floating-point flags.
    if (kernel.reps != 0)
      kernel.nanoseconds += static_cast<__uint128_t>(kernel.nanoseconds) * steps / kernel.reps;
    kernel.reps += steps;
  }
  for (const unsigned launch : marked.launches) {
    const Table::Loop& loop = unit.table().loops[launch];
    const std::uint64_t entries = steps * std::ranges::count(loop.entries, meant);
    kernel.launches += entries;
    unit.loops[launch].launches += entries;
    if (loop.iterations == meant) kernel.iterations += steps;
  }
}

}  // namespace opcount::runtime
