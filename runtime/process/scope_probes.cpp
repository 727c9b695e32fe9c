// The probes that begin and end reps and launches.
#include "process/scope_probes.h"

#include <algorithm>

#include "opcount/cuda/abi.h"
#include "process/process.h"
#include "scopes/loop_roles.h"
#include "scopes/observer.h"

namespace opcount::runtime {
namespace {

void note_unknown_teams(const Thread& thread) {
  const Lock lock;
  for (const Frame& frame : thread.scopes())
    if (frame.rep)
      frame.rep->kernel.notes.insert(
          "the work of a nested OpenMP team may be missing, as OpenMP's tool interface is off or taken");
}

/// `make` takes the level of the team in which the thread is alone in the new frame.
template <class Make>
unsigned begin(Thread& thread, const void* what, bool shared, bool is_parallel_loop, Make make) {
  const Team team = Process::team_of(thread);
  const bool is_in_private_rep = thread.rep() && thread.rep()->private_level == team.level;
  if (shared && team.level > 0 && !is_in_private_rep) {
    const Lock lock;
    thread.push(process().team_frames.join(what, team, thread.number, Process::omp_team_size.load()(),
                                           [&] { return make(0); }));
  } else {
    thread.push(make(team.level));
  }
  if (team.level > (is_parallel_loop ? 0 : 1) && !Process::knows_leaders) note_unknown_teams(thread);
  if (team.level == 0) process().align_team(thread, thread.depth());
  return thread.depth();
}

}  // namespace

unsigned begin_rep(Thread& thread, Unit& unit, unsigned index) {
  Kernel& kernel = kernel_of(unit, index);
  const auto is_this = [&](const Frame& frame) { return frame.rep && &frame.rep->kernel == &kernel; };
  if (std::ranges::any_of(thread.scopes(), is_this)) return 0;
  thread.stack->drop_abandoned();
  return begin(thread, &kernel, unit.table().kernels[index].shared, /*is_parallel_loop=*/false,
               [&](int level) {
                 return Frame{std::make_shared<Rep>(kernel, thread.nesting_of_new_rep(), level), nullptr};
               });
}

unsigned begin_loop(Thread& thread, Unit& unit, unsigned index) {
  const Table::Loop& loop = unit.table().loops[index];
  decide_roles(thread, loop.role);
  std::vector<Launch::Share> shares = reps_to_serve(thread);
  // The end of a frame is the only time when the notes of a team's workers are read.
  if (shares.empty() && (loop.team_runs == 0 || thread.depth() == 0)) {
    thread.publish();
    return 0;
  }
  return begin(thread, &loop, loop.role == LoopRole::Shared, loop.role == LoopRole::Team, [&](int) {
    const bool may_host = loop.role == LoopRole::Undecided && (Process::omp_level || Process::has_cuda);
    return Frame{nullptr, std::make_shared<Launch>(unit, index, std::move(shares),
                                                   may_host ? patience_of(thread, unit, index) : 0)};
  });
}

}  // namespace opcount::runtime

using namespace opcount;
using namespace opcount::runtime;

unsigned __opcount_begin_rep(__opcount_unit* code, unsigned index) {
  if (runtime_depth > 0) return 0;
  Unit& unit = unit_of(code);
  if (__opcount_cuda_in_kernel) {
    const Lock lock;
    process().warnings.insert("the kernel " + unit.table().kernels[index].name +
                              " is marked in device code, where only a __global__ function can be one");
    return 0;
  }
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  return begin_rep(thread, unit, index);
}

unsigned __opcount_begin_loop(__opcount_unit* code, unsigned index) {
  if (runtime_depth > 0) return 0;
  Unit& unit = unit_of(code);
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  return begin_loop(thread, unit, index);
}

void __opcount_end(unsigned scope) {
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  // More than one frame ends where a longjmp passed over the inner ones.
  while (thread.depth() >= scope) {
    process().align_team(thread, thread.depth() - 1);
    const std::shared_ptr<Rep>& rep = thread.scopes().back().rep;
    if (rep.use_count() > 1 && Process::team_level() == 0) rep->outlived = true;
    const bool is_rep = rep != nullptr;
    thread.pop();
    if (is_rep) thread.stack->limit_depth(thread.nesting().depth);
  }
  if (thread.depth() != 0 || !blocks().has_released()) return;
  const Lock lock;
  if (!process().has_open_reps()) blocks().remove_released();
}

unsigned __opcount_end_timed(unsigned scope) {
  // Timing a rep takes about a hundredth of this.
  constexpr std::uint64_t nanoseconds_between_timings = 40'000, always_timed = 64, longest_cycle = 7;
  Thread& thread = met_thread();
  Rep* const rep = thread.depth() < scope ? nullptr : thread.scopes()[scope - 1].rep.get();
  Kernel* const kernel = rep ? &rep->kernel : nullptr;
  __opcount_end(scope);
  const Busy busy(thread.busy);
  if (!kernel || __opcount_reps_are_watched) return 0;
  const Ledger::Account& account = thread.ledger.of(*kernel);
  if (account.timed_reps < always_timed) return 0;
  const std::uint64_t skipped =
      scaled(nanoseconds_between_timings, account.timed_reps, account.timed_nanoseconds);
  // A fixed interval could meet only one of the sizes that the program cycles through.
  return skipped < 4 ? 0 : skipped + account.reps % longest_cycle;
}

unsigned __opcount_pause() {
  if (runtime_depth > 0) return 0;
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  thread.take_counts();
  thread.is_paused = true;
  tell_observer(&Observer::paused, thread);
  return 1;
}

void __opcount_resume(unsigned paused) {
  if (!paused) return;
  Thread& thread = met_thread();
  const Busy busy(thread.busy);
  thread.discard_counts();
  thread.is_paused = false;
  tell_observer(&Observer::resumed, thread);
}
