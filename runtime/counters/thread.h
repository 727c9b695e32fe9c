// One thread's counters, the frames that it works for, and the bytes that it has not yet handed to them.
#pragma once
#include <pthread.h>

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "counters/unit.h"
#include "counters/wrapper_bank.h"
#include "kernels/short_reps.h"
#include "kernels/team_frames.h"
#include "memory/samples.h"

namespace opcount::runtime {

/// Calls malloc.
Range stack_of(pthread_t thread);

/// One thread's part of one unit. Counters only grow, so another thread may read them at any time.
struct Bank {
  void* counters = nullptr;         ///< 64-bit.
  std::size_t size = 0;             ///< 0 if the unit is not loaded.
  std::vector<std::uint64_t> seen;  ///< The counters as last handed over; empty while all are zero.
  __opcount_cursor* cursors = nullptr;
  std::vector<std::unique_ptr<Site>> sites;  ///< Null until its first turn.

  std::uint64_t read(std::size_t counter) const;
};

/// Members need the process lock unless they say otherwise. Another thread calls those that hand over
/// bytes only while this one is known to be idle.
class Thread {
 public:
  explicit Thread(unsigned number) : number(number) {}

  /// On the thread itself: finds its stack, and its part of every unit loaded since the last call.
  void locate();
  bool knows_units(std::size_t count) const { return located_units_ == count; }

  void push(Frame frame);
  void pop();
  /// Pops and pushes until this thread works for exactly these frames.
  void follow(const std::vector<Frame>& frames);
  const std::vector<Frame>& frames() const { return frames_; }
  /// Those that began outside every OpenMP region.
  std::vector<Frame> frames_of_team() const;
  /// Tells the probes which loops the frames now wait for.
  void publish_wanted_loops();

  void hand_over_counts();
  void hand_over_bytes();
  /// Gathers the bytes of its sites, which the caller is to clear.
  Touches& close_sites();
  bool has_open_sites() const { return !open_sites_.empty(); }
  void discard_counts();
  void start_from_zero();
  /// As the thread ends. It may yet be met again, as the last thread is when it runs `exit`.
  void zero_counters();
  /// Before the unit's memory goes away.
  void forget(const Unit& unit);
  bool has_sites() const { return has_sites_; }

  /// Null if it is not learnt yet. Needs no lock on the thread itself, nor does `opened`.
  Site* known_site(unsigned unit, unsigned site) {
    return unit < banks.size() && site < banks[unit].sites.size() ? banks[unit].sites[site].get() : nullptr;
  }
  Site& learn_site(Unit& unit, unsigned site, __opcount_cursor& cursor);
  /// For a site that is about to take bytes.
  Site& opened(Site& site) {
    if (!site.is_open()) open_sites_.push_back(&site);
    return site;
  }

  /// On its stack, and in no array that an open rep counts. Needs no lock on the thread itself.
  bool is_scratch(Address address) const;

  const unsigned number;
  std::vector<Bank> banks;  ///< By unit.
  Range stack;
  std::vector<Block> local_arrays;
  WrapperBank wrappers;
  Samples samples;
  ShortReps short_reps;
  Owner allocating{Owner::Kind::Heap};  ///< The statement that last said it may allocate.

  bool is_worker = false;    ///< It belongs to OpenMP's pool.
  Thread* master = nullptr;  ///< The thread whose teams a worker joins; null once that has ended.
  Team nested_team;          ///< The one that it is a worker of, if that lies inside another.
  std::vector<std::vector<Frame>> frames_set_aside;  ///< While it runs tasks.
  std::map<std::pair<const void*, unsigned>, std::size_t> frames_at_setjmp;
  std::size_t team_depth = 0;  ///< How many frames a master had when it last aligned its workers.

  /// Set while the thread changes its own bytes without the lock.
  std::atomic<bool> busy = false;

 private:
  template <class Visit>
  void for_each_change(Visit visit);
  template <class Visit>
  void for_each_change(unsigned unit, std::size_t first, Visit visit);
  /// A frozen thread still runs its probes, so what those use may be read but not changed.
  bool runs_on() const;
  std::uint64_t iterations_of(const Launch& launch) const;

  std::vector<Frame> frames_;
  int* wanted_ = nullptr;
  std::size_t located_units_ = 0;
  __opcount_flag* dirty_ = nullptr;
  bool has_sites_ = false;
  std::vector<Site*> open_sites_;
  Touches pending_;
  Window::Siblings windows_;
};

}  // namespace opcount::runtime
