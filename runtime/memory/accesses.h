// How a thread reaches its own sites, which it may do without the lock.
#pragma once
#include <atomic>

#include "counters/process.h"

namespace opcount::runtime {

/// Lets a thread change its own bytes without the lock, unless the process is frozen.
class Busy {
 public:
  explicit Busy(Thread& thread) : thread_(thread) {
    ++runtime_depth;
    thread.busy.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~Busy() {
    thread_.busy.store(false, std::memory_order_release);
    if (--runtime_depth == 0 && postponed_signal != 0) raise_postponed_signal();
  }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;

 private:
  Thread& thread_;
};

template <class Record>
[[gnu::noinline]] void with_new_site(Unit& unit, unsigned index, Record record) {
  Entry entry;
  Thread& thread = entry.thread();
  Site* site = thread.known_site(unit.index(), index);
  if (!site) site = &thread.learn_site(unit, index, thread.banks[unit.index()].cursors[index]);
  record(thread.opened(*site));
}

template <class Record>
void with_site(Unit& unit, unsigned index, Record record) {
  if (Thread* thread = this_thread) {
    const Busy busy(*thread);
    Site* site = thread->known_site(unit.index(), index);
    if (site && !Process::frozen.load(std::memory_order_acquire)) return record(thread->opened(*site));
  }
  with_new_site(unit, index, record);
}

inline bool is_recording() {
  return runtime_depth == 0 && this_thread && __opcount_wanted != __opcount_no_loops;
}

/// Does what a probe does, for the wrapper types and for samples.
void record_access(Unit& unit, unsigned index, Range bytes);

}  // namespace opcount::runtime
