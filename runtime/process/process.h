// The threads of the process, and what is known of it as a whole.
#pragma once
#include <atomic>
#include <list>
#include <map>
#include <set>
#include <string>
#include <unordered_set>

#include "process/thread.h"

namespace opcount::runtime {

struct Requests {
  std::uint64_t count = 0, bytes = 0;
};

/// Members need the lock, but for the atomics and where they say otherwise.
class Process {
 public:
  Process();

  /// A thread that is about to start, or that has just been met.
  Thread& add_thread() { return threads.emplace_back(threads_seen_++); }
  void remove_thread(Thread& thread);
  bool has_open_reps() const;

  /// Takes OpenMP's functions from a unit that is still loaded.
  void find_openmp();
  // These need no lock.
  /// How many OpenMP regions are around the calling thread. At 0, its workers are idle.
  static int team_level() {
    const auto level = omp_level.load(std::memory_order_relaxed);
    return level ? level() : 0;
  }
  /// The innermost team of the calling thread.
  static Team team_of(const Thread& thread);
  /// Brings a thread's idle workers to so many of its frames, for which it takes the lock.
  void align_team(Thread& thread, std::size_t depth);
  /// The same, as it goes to another node of the tree.
  void move_team(Thread& thread, CallNode& node);

  [[nodiscard]] Freeze freeze() const;
  /// Takes over what every thread has counted up to now.
  void gather_counts();
  /// In a forked child: forgets the parent's counts and its other threads.
  void start_from_zero();

  std::list<Thread> threads;
  TeamFrames team_frames;
  std::map<std::uint64_t, Frames> spawns;  ///< For the tasks that have yet to run.
  std::map<Owner, Requests> allocations;
  std::unordered_set<std::string> symbols;      ///< The external functions that are instrumented.
  std::map<std::string, bool> kernel_patterns;  ///< Whether each matched in some unit.
  std::set<std::string> warnings;
  bool has_lines = false;   ///< Some unit has footprints by line.
  bool has_counts = false;  ///< Some unit is not at `--level=time`.
  const std::uint64_t start = nanoseconds_now();
  Thread* latest_master = nullptr;
  CallNode* node_of_latest_team = &CallNode::root();
  Frames frames_of_latest_team;  ///< Kept only where a worker may be met late.

  static inline constinit std::atomic<bool> has_cuda = false, is_openmp_tool = false;
  static inline constinit std::atomic<bool> knows_leaders = true;  ///< No worker joins a team unnoticed.
  /// There may be workers that have no master yet: their start went unseen, or theirs has ended.
  static inline constinit std::atomic<bool> has_stray_workers = false;
  static inline constinit std::atomic<int (*)()> omp_level = nullptr, omp_team_size = nullptr;

 private:
  template <class Visit>
  void for_each_idle_worker(Thread& master, Visit visit);

  unsigned threads_seen_ = 0;
};

inline Process& process() { return immortal<Process>(); }

/// The lock, for an entry from the program.
class Entry : Lock {
 public:
  /// The calling thread, with every loaded unit located.
  Thread& thread();
};

/// As `Entry::thread`, but with no lock once that is so.
inline Thread& met_thread() {
  const auto meet = []() __attribute__((noinline, cold)) -> Thread& { return Entry().thread(); };
  return own_tree && own_tree->banks.knows_all_units() ? *this_thread() : meet();
}

/// Makes `thread` the calling thread, until that exits.
void adopt(Thread& thread);

}  // namespace opcount::runtime
