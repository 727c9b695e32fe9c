#include "counters/process.h"

#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <thread>
#include <utility>

#include "trace/hooks.h"

namespace opcount::runtime {

constinit thread_local Thread* this_thread = nullptr;
constinit thread_local int runtime_depth = 0;
constinit thread_local int postponed_signal = 0;

namespace {

pthread_key_t exit_key;
constinit thread_local int open_entries __attribute__((tls_model("initial-exec"))) = 0;

// The program's own key destructors may count too, so this waits for the last round but one.
// Sanitizers take the last.
void on_thread_exit(void* thread) {
  static constinit thread_local int round = 0;
  if (++round < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
    pthread_setspecific(exit_key, thread);
    return;
  }
  Entry entry;
  process().remove_thread(entry.thread());
  this_thread = nullptr;
}

}  // namespace

Process::Process() {
  pthread_key_create(&exit_key, on_thread_exit);
  units.push_back(std::make_unique<Unit>(nullptr, 0));
}

LineId Process::id_of(const Line& line) {
  const auto [entry, is_new] = line_ids_.try_emplace(line, lines_.size());
  if (is_new) lines_.push_back(&entry->first);
  return entry->second;
}

const Range* Process::stack_in(Range range) const {
  for (const Range& memory : gpu_private)
    if (range.begin < memory.end && memory.begin < range.end) return &memory;
  for (const Thread& thread : threads)
    if (range.begin < thread.stack.end && thread.stack.begin < range.end) return &thread.stack;
  return nullptr;
}

void Process::remove_thread(Thread& thread) {
  thread.follow({});
  thread.hand_over_counts();
  thread.zero_counters();
  ++stacks_version;
  trace::forget(thread);
  for (Thread& other : threads)
    if (other.master == &thread) other.master = thread.master;
  if (latest_master == &thread) latest_master = nullptr;
  threads.remove_if([&](const Thread& other) { return &other == &thread; });
}

void Process::find_openmp() {
  omp_level = omp_team_size = nullptr;
  for (const auto& unit : units) {
    const __opcount_unit* code = unit->code();
    if (!code || !code->__omp_level || !code->__omp_team_size) continue;
    omp_level = code->__omp_level;
    omp_team_size = code->__omp_team_size;
    return;
  }
}

Team Process::team_of(const Thread& thread) const {
  const int level = omp_level ? omp_level() : 0;
  if (level == 0 || !knows_leaders) return {0, level};
  if (level == thread.nested_team.level) return thread.nested_team;
  return {level == 1 && thread.is_worker && thread.master ? thread.master->number : thread.number, level};
}

void Process::align_team(Thread& master) {
  latest_master = &master;
  master.team_depth = master.frames().size();
  for (Thread& thread : threads) {
    if (!thread.is_worker || &thread == &master) continue;
    // LLVM's OpenMP gives the workers of a thread that has ended to the next that asks.
    if (!thread.master) thread.master = &master;
    if (thread.master == &master) thread.follow(master.frames());
  }
}

void Process::freeze() {
  frozen = true;
  const auto has_bytes = [](const Thread& thread) { return &thread != this_thread && thread.has_sites(); };
  if (std::ranges::none_of(threads, has_bytes)) return;
  // The other threads use no fence, so that a miss stays cheap. This is one in all of them.
  syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
  syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
  for (const Thread& thread : threads)
    while (has_bytes(thread) && thread.busy.load(std::memory_order_acquire)) std::this_thread::yield();
}

void Process::start_from_zero() {
  // The other threads do not exist here, and may have been copied in the middle of a change. Leak them.
  auto& gone = *new std::list<Thread>;
  for (auto thread = threads.begin(); thread != threads.end();) {
    const auto next = std::next(thread);
    if (&*thread != this_thread) gone.splice(gone.end(), threads, thread);
    thread = next;
  }
  latest_master = nullptr;
  if (this_thread) this_thread->start_from_zero();
  for (auto& [name, kernel] : kernels) static_cast<KernelCounts&>(kernel) = {};
  for (auto& unit : units) {
    unit->totals.clear();
    for (LoopRecord& loop : unit->loops) loop = {};
  }
  allocations.clear();
  trace::start_from_zero();
}

Entry::Entry() : saved_errno_(errno) {
  ++runtime_depth;
  if (open_entries++ == 0) process().mutex.lock();
}

Entry::~Entry() {
  if (--open_entries == 0) process().mutex.unlock();
  if (--runtime_depth == 0 && postponed_signal != 0) raise_postponed_signal();
  if (has_events && runtime_depth == 0) deliver_events();
  errno = saved_errno_;
}

Thread& Entry::thread() {
  Process& all = process();
  if (!this_thread) {
    // Its start went unseen: it is the first thread, or the runtime came later, in a loaded library.
    Thread& thread = all.add_thread();
    adopt(thread);
    thread.is_worker = !all.team_is_idle() && gettid() != getpid();
    if (thread.is_worker && !Process::is_openmp_tool) all.knows_leaders = false;
    if (thread.is_worker && all.latest_master) {
      thread.master = all.latest_master;
      thread.follow(thread.master->frames_of_team());
    }
  }
  if (!this_thread->knows_units(all.units.size())) this_thread->locate();
  return *this_thread;
}

void adopt(Thread& thread) {
  this_thread = &thread;
  pthread_setspecific(exit_key, &thread);
  thread.locate();
}

void raise_postponed_signal() { raise(std::exchange(postponed_signal, 0)); }

}  // namespace opcount::runtime
