#include "memory/accesses.h"

#include <algorithm>
#include <atomic>

#include "counters/process.h"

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
  record(thread, site ? *site : thread.learn_site(unit, index, &thread.banks[unit.index()].cursors[index]));
}

template <class Record>
void with_site(Unit& unit, unsigned index, Record record) {
  if (runtime_depth > 0) return;
  if (Thread* thread = this_thread) {
    const Busy busy(*thread);
    Site* site = thread->known_site(unit.index(), index);
    if (site && !Process::frozen.load(std::memory_order_acquire)) return record(*thread, *site);
  }
  with_new_site(unit, index, record);
}

void restart_run(const Thread& thread, Site& site, Range bytes) {
  if (thread.frames().empty()) {
    // Outside every kernel, a run over all of memory keeps the site from calling again.
    *site.cursor = {0, ~Address{0}};
  } else if (bytes.end >= site.cursor->__begin && bytes.begin <= site.cursor->__end) {
    *site.cursor = {std::min(bytes.begin, site.cursor->__begin), std::max(bytes.end, site.cursor->__end)};
  } else {
    site.pending->add({site.cursor->__begin, site.cursor->__end}, site.mode);
    *site.cursor = {bytes.begin, bytes.end};
  }
}

}  // namespace

void record_access(Unit& unit, unsigned index, Range bytes) {
  with_site(unit, index, [&](Thread& thread, Site& site) {
    thread.open(site, unit.index(), index);
    restart_run(thread, site, bytes);
  });
}

}  // namespace opcount::runtime

using namespace opcount::runtime;

void __opcount_miss(__opcount_unit* code, unsigned index, Address at, Address size) {
  record_access(unit_of(code), index, {at, at + size});
}

void __opcount_strided(__opcount_unit* code, unsigned index, Address first, Address stride,
                       __opcount_u64 count, Address size) {
  if (__opcount_wanted == __opcount_no_loops && this_thread) return;
  Unit& unit = unit_of(code);
  with_site(unit, index, [&](Thread& thread, Site& site) {
    thread.open(site, unit.index(), index);
    site.pending->add_strided(first, static_cast<std::ptrdiff_t>(stride), count, size, site.mode);
  });
}
