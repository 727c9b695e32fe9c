// The probes that begin and end reps and launches.
#include "kernels/scopes.h"

#include <algorithm>
#include <ranges>

#include "counters/process.h"
#include "kernels/closed_kernels.h"
#include "opcount/cuda/abi.h"
#include "trace/hooks.h"

namespace opcount::runtime {
namespace {

// Hosting an inner loop costs as much as a launch, so an undecided loop hosts only its first few, and none
// once it has proved a launch often enough.
constexpr unsigned hosted_loops = 32;
constexpr std::uint64_t launches_until_trusted = 16;

void align_team(Thread& thread) {
  if (!thread.is_worker && process().team_is_idle()) process().align_team(thread);
}

/// Whether the innermost rep is one that each thread of the team has begun for itself.
bool is_in_private_rep(const Thread& thread, int level) {
  for (const Frame& frame : thread.frames() | std::views::reverse)
    if (frame.rep) return frame.rep->private_level == level;
  return false;
}

void note_unknown_teams(const Thread& thread) {
  for (const Frame& frame : thread.frames())
    if (frame.rep)
      frame.rep->kernel.notes.insert(
          "the work of a nested OpenMP team may be missing, as OpenMP's tool interface is off or taken");
}

template <class Make>
unsigned begin(Thread& thread, const void* what, bool shared, bool is_parallel_loop, Make make) {
  Process& all = process();
  const Team team = all.team_of(thread);
  if (shared && team.level > 0 && !is_in_private_rep(thread, team.level)) {
    thread.push(all.team_frames.join(what, team, thread.number, all.omp_team_size(), make));
  } else {
    Frame frame = make();
    if (frame.rep) frame.rep->private_level = team.level;
    thread.push(std::move(frame));
  }
  if (!all.knows_leaders && team.level > (is_parallel_loop ? 0 : 1)) note_unknown_teams(thread);
  align_team(thread);
  return thread.frames().size();
}

/// Settles the role of the open loops that `inner` proves to be step loops.
void decide_roles(Thread& thread, LoopRole inner) {
  const bool by_team = inner == LoopRole::Team || inner == LoopRole::Shared;
  for (const Frame& frame : thread.frames()) {
    if (!frame.launch) continue;
    const LoopRole role = frame.launch->role;
    if (role == LoopRole::Repeat || (role == LoopRole::Undecided && by_team)) frame.launch->become_steps();
  }
}

/// The reps in which a loop that begins now is a launch, or may prove one.
std::vector<Launch::Share> reps_to_serve(const Thread& thread) {
  std::vector<Launch::Share> shares;
  std::vector<std::shared_ptr<Launch>> hosts;
  for (const Frame& frame : thread.frames() | std::views::reverse) {
    if (frame.rep) {
      const auto host =
          std::ranges::find_if(hosts, [&](auto& launch) { return launch->share_of(*frame.rep); });
      Launch::Share& share = shares.emplace_back();
      share.rep = frame.rep;
      if (host != hosts.end()) share.host = *host;
    } else if (frame.launch->role == LoopRole::Undecided && frame.launch->patience > 0) {
      --frame.launch->patience;
      hosts.push_back(frame.launch);
    } else if (frame.launch->role != LoopRole::Steps) {
      frame.launch->absorbed = true;
      break;
    }
  }
  return shares;
}

}  // namespace
}  // namespace opcount::runtime

using namespace opcount;
using namespace opcount::runtime;

std::vector<Block> runtime::live_local_arrays(Thread& self) {
  // A longjmp runs no cleanups, and leaves entries for frames that are gone.
  const auto here = reinterpret_cast<Address>(__builtin_frame_address(0));
  auto& own = self.local_arrays;
  const auto is_gone = [&](const Block& array) {
    return array.range.begin >= self.stack.begin && array.range.end < here && here < self.stack.end;
  };
  own.erase(std::ranges::find_if(own, is_gone), own.end());
  std::vector<Block> arrays;
  for (const Thread& thread : process().threads)
    arrays.insert(arrays.end(), thread.local_arrays.begin(), thread.local_arrays.end());
  return arrays;
}

unsigned runtime::begin_rep(Thread& thread, Unit& unit, unsigned index) {
  const Table::Kernel& marked = unit.table().kernels[index];
  Kernel& kernel = kernel_of(unit, index);
  const auto is_this = [&](const Frame& frame) { return frame.rep && &frame.rep->kernel == &kernel; };
  if (std::ranges::any_of(thread.frames(), is_this)) return 0;
  return begin(thread, &kernel, marked.shared, /*is_parallel_loop=*/false, [&] {
    auto rep = std::make_shared<Rep>(kernel);
    rep->local_arrays = live_local_arrays(thread);
    return Frame{std::move(rep), nullptr};
  });
}

unsigned runtime::begin_loop(Thread& thread, Unit& unit, unsigned index) {
  const Table::Loop& loop = unit.table().loops[index];
  decide_roles(thread, loop.role);
  std::vector<Launch::Share> shares = reps_to_serve(thread);
  if (shares.empty()) {
    thread.publish_wanted_loops();
    return 0;
  }
  return begin(thread, &loop, loop.role == LoopRole::Shared, loop.role == LoopRole::Team, [&] {
    auto launch = std::make_shared<Launch>(unit, index, std::move(shares));
    const bool trusted =
        launch->record().launches >= launches_until_trusted && !launch->record().ran_as_steps;
    if ((process().omp_level || process().has_cuda) && !trusted) launch->patience = hosted_loops;
    return Frame{nullptr, std::move(launch)};
  });
}

unsigned __opcount_begin_rep(__opcount_unit* code, unsigned index) {
  if (runtime_depth > 0) return 0;
  Entry entry;
  if (!__opcount_cuda_in_kernel) return begin_rep(entry.thread(), unit_of(code), index);
  process().warnings.insert("the kernel " + unit_of(code).table().kernels[index].name +
                            " is marked in device code, where only a __global__ function can be one");
  return 0;
}

unsigned __opcount_begin_loop(__opcount_unit* code, unsigned index) {
  if (runtime_depth == 0 && this_thread && this_thread->short_reps.is_open() && this_thread->frames().empty())
    return this_thread->short_reps.begin_launch(*this_thread, unit_of(code).loops[index]);
  return runtime_depth > 0 ? 0 : begin_loop(Entry().thread(), unit_of(code), index);
}

void __opcount_end(unsigned scope) {
  if (scope >= ShortReps::launch_scope) return this_thread->short_reps.end(*this_thread, scope);
  Entry entry;
  Thread& thread = entry.thread();
  // More than one frame ends where a longjmp passed over the inner ones.
  while (thread.frames().size() >= scope) {
    const std::shared_ptr<Rep> rep = thread.frames().back().rep;
    thread.pop();
    align_team(thread);
    if (rep.use_count() > 1 && process().team_is_idle()) rep->outlived = true;
  }
}

unsigned __opcount_pause() {
  if (runtime_depth > 0) return 0;
  Entry entry;
  entry.thread().hand_over_counts();
  trace::pause(entry.thread());
  return 1;
}

void __opcount_resume(unsigned paused) {
  if (!paused) return;
  Entry entry;
  entry.thread().discard_counts();
  trace::resume(entry.thread());
}
