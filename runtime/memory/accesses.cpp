#include "memory/accesses.h"

#include <algorithm>
#include <atomic>

#include "counters/process.h"

__thread __opcount_phases __opcount_phase;

namespace opcount::runtime {
namespace {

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

bool is_recording() { return runtime_depth == 0 && this_thread && __opcount_wanted != __opcount_no_loops; }

[[gnu::noinline]] const __opcount_window* turn_of_closed_site(__opcount_unit* code, unsigned index,
                                                              __opcount_spot end, Address at, Address size) {
  static constinit thread_local __opcount_window ignoring __attribute__((tls_model("initial-exec"))) = {};
  const __opcount_window* window = &ignoring;
  if (runtime_depth > 0)
    ignoring.__next = end;
  else
    with_site(unit_of(code), index, [&](Site& site) { window = site.turn(end, {at, at + size}); });
  return window;
}

}  // namespace

void record_access(Unit& unit, unsigned index, Range bytes) {
  if (is_recording()) with_site(unit, index, [&](Site& site) { site.add(bytes); });
}

}  // namespace opcount::runtime

using namespace opcount::runtime;

const __opcount_window* __opcount_turn(__opcount_unit* code, unsigned index, const __opcount_window* last,
                                       __opcount_spot end, Address at, Address size) {
  if (last && last->__site && runtime_depth == 0) [[likely]] {
    const Busy busy(*this_thread);
    if (!Process::frozen.load(std::memory_order_acquire))
      return static_cast<Site*>(last->__site)->turn(end, {at, at + size});
  }
  return turn_of_closed_site(code, index, end, at, size);
}

void __opcount_strided(__opcount_unit* code, unsigned index, Address first, Address stride,
                       __opcount_u64 count, Address size) {
  if (!is_recording()) return;
  with_site(unit_of(code), index,
            [&](Site& site) { site.add_strided(first, static_cast<std::ptrdiff_t>(stride), count, size); });
}

void __opcount_begin_samples(__opcount_u64 trip, __opcount_u64 trips) {
  if (!is_recording()) return;
  Thread::Samples& samples = this_thread->samples;
  if (trip == 0) samples.firsts.clear();
  samples.next = 0;
  samples.is_first_trip = trip == 0;
  samples.trips = trips;
}

void __opcount_add_sample(__opcount_unit* code, unsigned index, Address at, Address size) {
  if (!is_recording()) return;
  Thread::Samples& samples = this_thread->samples;
  if (samples.is_first_trip) samples.firsts.push_back(at);
  if (samples.is_first_trip && samples.trips > 1) return;
  const Address first = samples.firsts[samples.next++];
  // An argument that is passed by reference may lie elsewhere on the stack in each trip, and has no
  // footprint.
  if (this_thread->is_scratch(first)) return;
  with_site(unit_of(code), index, [&](Site& site) {
    site.add_strided(first, static_cast<std::ptrdiff_t>(at - first), samples.trips, size);
  });
}
