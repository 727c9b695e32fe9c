#include "kernels/closed_kernels.h"

#include <algorithm>
#include <utility>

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

Kernel* credit_unannounced(Unit& unit, unsigned counter, std::uint64_t steps) {
  if (counter >= unit.closed_kernels.size() || unit.closed_kernels[counter] == 0) return nullptr;
  const unsigned index = unit.closed_kernels[counter] - 1;
  const Table::Kernel& marked = unit.table().kernels[index];
  Kernel& kernel = *unit.kernels[index];
  grown_at(grown_at(kernel.counters, unit.index()), counter) += steps;
  if (counter == marked.first_counter) {
    if (kernel.reps != 0) kernel.nanoseconds += static_cast<double>(kernel.nanoseconds) / kernel.reps * steps;
    kernel.reps += steps;
  }
  for (const unsigned launch : marked.launches) {
    const Table::Loop& loop = unit.table().loops[launch];
    const std::uint64_t entries = steps * std::ranges::count(loop.entries, counter);
    kernel.launches += entries;
    unit.loops[launch].launches += entries;
    if (loop.iterations == counter) kernel.iterations += steps;
  }
  return &kernel;
}

unsigned ShortRep::begin(Kernel& kernel) {
  kernel_ = &kernel;
  __opcount_wanted = __opcount_all_loops;
  return rep_scope;
}

unsigned ShortRep::begin_launch(Thread& thread, LoopRecord& loop) {
  if (thread.has_open_sites()) {
    const Entry entry;
    take_bytes(thread);
  }
  loop_ = &loop;
  return launch_scope;
}

void ShortRep::take_bytes(Thread& thread) {
  Touches& touches = thread.close_sites();
  add_counted(touches, {}, of_rep_, /*by_line=*/true);
  if (loop_) add_counted(touches, {}, of_launch_, /*by_line=*/false);
  touches.clear();
}

void ShortRep::end(Thread& thread, unsigned scope) {
  if (thread.has_open_sites()) take_bytes(thread);
  if (scope == launch_scope) {
    kernel_->by_launch += std::exchange(loop_, nullptr)->measurer.size_of(of_launch_);
    return of_launch_.clear();
  }
  kernel_->by_rep += kernel_->measurer.break_down(of_rep_, {}, process().blocks, *kernel_);
  of_rep_.clear();
  kernel_ = nullptr;
  __opcount_wanted = __opcount_no_loops;
}

}  // namespace opcount::runtime

using namespace opcount::runtime;

unsigned __opcount_begin_short_rep(__opcount_unit* code, unsigned index) {
  if (runtime_depth > 0) return 0;
  Entry entry;
  const auto has_arrays = [](const Thread& thread) { return !thread.local_arrays.empty(); };
  if (std::ranges::any_of(process().threads, has_arrays)) return 0;
  return entry.thread().short_rep.begin(kernel_of(unit_of(code), index));
}
