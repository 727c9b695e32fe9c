#include "cuda/launch.h"

#include <ranges>

#include "counters/process.h"
#include "kernels/scopes.h"
#include "opcount/cuda/abi.h"

__thread int __opcount_cuda_in_kernel;

namespace opcount::runtime {
namespace {

/// A launch is a run of a loop. This loop is in no source, so it has a unit of its own.
Unit& add_launch_unit() {
  auto& units = process().units;
  Unit& unit = *units.emplace_back(std::make_unique<Unit>(nullptr, units.size()));
  Process::unit_count = units.size();
  unit.table().files.push_back({"GPU launch", ""});
  unit.table().places.emplace_back();
  unit.table().loops.push_back({0, LoopRole::Team, {}, none, none});
  unit.loops.emplace_back();
  return unit;
}

void begin_launch(Thread& thread) {
  static Unit& unit = add_launch_unit();
  begin_loop(thread, unit, 0);
}

}  // namespace

GpuLaunch::GpuLaunch() {
  Entry entry;
  depth_ = entry.thread().frames().size();
  begin_launch(entry.thread());
}

GpuLaunch::~GpuLaunch() { __opcount_end(depth_ + 1); }

void GpuLaunch::name(__opcount_unit* code, unsigned kernel, const GpuShape& shape) {
  Entry entry;
  Thread& thread = entry.thread();
  if (begin_rep(thread, unit_of(code), kernel) == 0) return;
  Kernel& begun = thread.frames().back().rep->kernel;
  if (shape.threads() != 0) ++begun.gpu_shapes[shape];
  begin_launch(thread);
}

void GpuLaunch::took(std::chrono::nanoseconds time) {
  Entry entry;
  for (const Frame& frame : entry.thread().frames() | std::views::drop(depth_))
    if (frame.rep) frame.rep->log.begin_earlier(time);
}

void GpuLaunch::add_threads(std::uint64_t threads) {
  Entry entry;
  for (const Frame& frame : entry.thread().frames() | std::views::drop(depth_))
    if (frame.launch) frame.launch->iterations += threads;
}

}  // namespace opcount::runtime
