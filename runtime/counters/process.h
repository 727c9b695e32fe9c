// Everything that the process has counted, and the lock that guards it.
#pragma once
#include <array>
#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "counters/thread.h"
#include "kernels/team_frames.h"

namespace opcount::runtime {

struct Requests {
  std::uint64_t count = 0, bytes = 0;
};

class Process {
 public:
  Process();

  Unit& wrapper_unit() { return *units.front(); }
  LineId id_of(const Line& line);
  const Line& line_of(LineId id) const { return *lines_[id]; }

  /// The part of some thread's stack that `range` overlaps, if any.
  const Range* stack_in(Range range) const;

  /// A thread that is about to start, or that has just been met.
  Thread& add_thread() {
    ++stacks_version;
    return threads.emplace_back(threads_seen_++);
  }
  void remove_thread(Thread& thread);

  /// Takes OpenMP's functions from a unit that is still loaded.
  void find_openmp();
  /// Whether the calling thread is outside every OpenMP region, so that its workers are idle.
  bool team_is_idle() const { return !omp_level || omp_level() == 0; }
  /// The innermost team of the calling thread.
  Team team_of(const Thread& thread) const;
  /// Brings the idle workers of `master` to its frames.
  void align_team(Thread& master);

  /// Waits until no other thread changes its own bytes, and keeps it so until `thaw`.
  void freeze();
  void thaw() { frozen = false; }

  /// In a forked child: forgets the parent's counts and its other threads.
  void start_from_zero();

  std::mutex mutex;
  std::vector<std::unique_ptr<Unit>> units;
  /// For each slot of `__opcount_dirty`, the units and first counters of the chunks that flag it.
  std::array<std::vector<std::pair<unsigned, unsigned>>, __opcount_slots> chunks;
  std::list<Thread> threads;
  std::map<std::string, Kernel> kernels;
  TeamFrames team_frames;
  std::map<std::uint64_t, std::vector<Frame>> spawns;  ///< For the tasks that have yet to run.
  Blocks blocks;
  std::map<Owner, Requests> allocations;
  std::unordered_set<std::string> symbols;      ///< The external functions that are instrumented.
  std::map<std::string, bool> kernel_patterns;  ///< Whether each matched in some unit.
  std::set<std::string> warnings;
  bool has_cuda = false;
  /// The local and shared memory of a launch that runs on the CPU. Like stacks, they are no footprint.
  std::vector<Range> gpu_private;
  std::uint64_t open_reps = 0;
  Thread* latest_master = nullptr;
  bool knows_leaders = true;  ///< False once some worker may join a team unnoticed.

  // These may be read without the lock.
  static inline std::atomic<std::size_t> unit_count = 1;
  std::atomic<bool> footprints = false;
  std::atomic<std::uint64_t> stacks_version = 0;  ///< Changes with the threads and their local arrays.
  static inline std::atomic<bool> frozen = false;
  static inline std::atomic<bool> is_openmp_tool = false;

  int (*omp_level)() = nullptr;
  int (*omp_team_size)() = nullptr;

 private:
  unsigned threads_seen_ = 0;
  std::map<Line, LineId> line_ids_;
  std::vector<const Line*> lines_;
};

/// Never destroyed, since threads may count while the process exits.
inline Process& process() {
  static Process& only = *new Process;
  return only;
}

/// The calling thread, or null if the runtime has not met it.
extern constinit thread_local Thread* this_thread __attribute__((tls_model("initial-exec")));

/// How deep the calling thread is in the runtime. Above zero, a signal handler must not enter it.
extern constinit thread_local int runtime_depth __attribute__((tls_model("initial-exec")));

/// A signal that arrived meanwhile, to be raised again on leaving.
extern constinit thread_local int postponed_signal __attribute__((tls_model("initial-exec")));

/// Held for every entry from the program, whose errno it keeps. Entries may nest.
class Entry {
 public:
  Entry();
  ~Entry();
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;

  /// The calling thread, with every loaded unit located.
  Thread& thread();

 private:
  int saved_errno_;
};

/// Makes `thread` the calling thread, until that exits.
void adopt(Thread& thread);

void raise_postponed_signal();

}  // namespace opcount::runtime
