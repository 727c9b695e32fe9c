#include "process/process.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "base/old_glibc.h"
#include "base/private_heap.h"
#include "scopes/observer.h"

namespace opcount::runtime {
namespace {

pthread_key_t exit_key;

// The program's own key destructors may count too, so this waits for the last round but one.
// Sanitizers take the last.
void on_thread_exit(void* thread) {
  static constinit thread_local int round = 0;
  if (++round < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
    pthread_setspecific(exit_key, thread);
    return;
  }
  {
    Entry entry;
    process().remove_thread(entry.thread());
    own_tree = nullptr;
  }
  return_spare_blocks();
}

/// The C library's comes first if the program is not counted itself, as Python is not.
bool misses_pthread_create() {
  Dl_info first, of_library;
  return dladdr(dlsym(RTLD_DEFAULT, "pthread_create"), &first) &&
         dladdr(dlsym(RTLD_DEFAULT, "pthread_getattr_np"), &of_library) &&
         first.dli_fbase == of_library.dli_fbase;
}

}  // namespace

Process::Process() {
  pthread_key_create(&exit_key, on_thread_exit);
  has_stray_workers = !is_single_threaded() || misses_pthread_create();
  units();
}

void Process::remove_thread(Thread& thread) {
  if (latest_master == &thread) latest_master = nullptr, frames_of_latest_team.clear();
  thread.frames_set_aside.clear();
  thread.follow({});
  thread.take_counts();
  thread.settle();
  thread.banks.zero();
  stacks().remove(*thread.stack);
  tell_observer(&Observer::thread_ended, thread);
  for (Thread& other : threads) {
    if (other.master != &thread) continue;
    other.master = thread.master.load();
    has_stray_workers = true;
  }
  threads.remove_if([&](const Thread& other) { return &other == &thread; });
}

bool Process::has_open_reps() const {
  return std::ranges::any_of(threads, [](const Thread& thread) { return thread.is_in_rep.load(); });
}

void Process::find_openmp() {
  const auto found = std::ranges::find_if(units().all, [](const auto& unit) {
    return unit->code() && unit->code()->__omp_level && unit->code()->__omp_team_size;
  });
  omp_level = found == units().all.end() ? nullptr : (*found)->code()->__omp_level;
  omp_team_size = found == units().all.end() ? nullptr : (*found)->code()->__omp_team_size;
}

Team Process::team_of(const Thread& thread) {
  const int level = team_level();
  if (level == 0 || !knows_leaders) return {0, level};
  if (level == thread.nested_team.level) return thread.nested_team;
  const Thread* const master = thread.master;
  return {level == 1 && thread.is_worker && master ? master->number : thread.number, level};
}

template <class Visit>
void Process::for_each_idle_worker(Thread& master, Visit visit) {
  latest_master = &master;
  for (Thread& thread : threads) {
    if (!thread.is_worker) continue;
    // LLVM's OpenMP gives the workers of a thread that has ended to the next that asks.
    if (!thread.master) thread.master = &master;
    if (thread.master == &master) visit(thread);
  }
}

void Process::align_team(Thread& master, std::size_t depth) {
  if (master.is_worker || team_level() != 0) return;
  master.team_depth.store(depth, std::memory_order_relaxed);
  if (!master.has_workers && !has_stray_workers) return;
  const Lock lock;
  const Frames frames(master.scopes().begin(), master.scopes().begin() + depth);
  if (has_stray_workers) frames_of_latest_team = frames;
  for_each_idle_worker(master, [&](Thread& worker) { worker.follow(frames); });
}

void Process::move_team(Thread& master, CallNode& node) {
  if (master.is_worker || (!master.has_workers && !has_stray_workers) || team_level() != 0) return;
  const Lock lock;
  node_of_latest_team = &node;
  for_each_idle_worker(master, [&](Thread& worker) {
    worker.work_for(node);
    master.calls.add_operations(worker.calls.operations() -
                                std::exchange(worker.operations_told, worker.calls.operations()));
  });
}

Freeze Process::freeze() const {
  return Freeze([&] {
    return std::ranges::any_of(threads,
                               [](const Thread& thread) { return &thread != own_tree && thread.busy; });
  });
}

void Process::gather_counts() {
  const Freeze frozen = freeze();
  for (Thread& thread : threads) {
    thread.take_counts();
    thread.settle();
  }
}

void Process::start_from_zero() {
  // The other threads do not exist here, and may have been copied in the middle of a change. Leak them.
  auto& gone = *new std::list<Thread>;
  for (auto thread = threads.begin(); thread != threads.end();) {
    const auto next = std::next(thread);
    if (&*thread != own_tree) stacks().remove(*thread->stack), gone.splice(gone.end(), threads, thread);
    thread = next;
  }
  Freeze::forget();
  latest_master = nullptr;
  if (own_tree)
    own_tree->start_from_zero();
  else
    CallPath().start_from_zero();
  for (auto& [name, kernel] : kernels()) static_cast<KernelCounts&>(kernel) = {};
  for (auto& unit : units().all) {
    unit->totals.clear();
    for (LoopRecord& loop : unit->loops) loop.launches = 0, loop.ran_as_steps = false;
  }
  allocations.clear();
  tell_observer(&Observer::forked, own_tree);
}

Thread& Entry::thread() {
  Process& all = process();
  if (!own_tree) {
    // Its start went unseen: it is the first thread, or the runtime came later, in a loaded library.
    Thread& thread = all.add_thread();
    adopt(thread);
    thread.is_worker = Process::team_level() != 0 && gettid() != getpid();
    if (thread.is_worker) Process::has_stray_workers = true;
    if (!thread.is_worker && gettid() != getpid() && all.has_open_reps())
      all.warnings.insert("a thread began unseen; if a kernel started it, that kernel lacks its work");
    if (thread.is_worker && !Process::is_openmp_tool) Process::knows_leaders = false;
    if (thread.is_worker && all.latest_master) {
      thread.master = all.latest_master;
      thread.follow(all.frames_of_latest_team);
      thread.work_for(*all.node_of_latest_team);
    }
  }
  if (!own_tree->banks.knows_all_units()) own_tree->locate();
  return *this_thread();
}

void adopt(Thread& thread) {
  own_tree = &thread;
  pthread_setspecific(exit_key, &thread);
  thread.locate();
}

}  // namespace opcount::runtime
