// One thread's counters in every unit, and how far each has stepped since it was last looked at.
#pragma once
#include <cstdint>
#include <vector>

#include "counters/unit.h"

namespace opcount::runtime {

/// Steps by unit, and then by counter. Either list may stop short.
using Steps = std::vector<std::vector<std::uint64_t>>;

/// One thread's part of one unit. Counters only grow, so another thread may read them at any time.
struct Bank {
  void* counters = nullptr;         ///< 64-bit.
  std::size_t size = 0;             ///< 0 if the unit is not loaded.
  std::vector<std::uint64_t> seen;  ///< The counters as last taken; empty while all are zero.
  __opcount_run* runs = nullptr;
  Unit* unit = nullptr;

  std::uint64_t read(std::size_t counter) const;
};

class Banks {
 public:
  /// On the thread itself, with the lock: finds its part of every unit loaded since the last call.
  void locate();
  bool knows_all_units() const { return banks_.size() == Units::count.load(std::memory_order_relaxed); }

  /// Empty for a unit that is not located yet.
  const Bank& of(const Unit& unit) const {
    return unit.index() < banks_.size() ? banks_[unit.index()] : immortal<Bank>();
  }
  Bank& of_wrappers() { return banks_.front(); }

  /// Adds to `steps` those since the last call, without their callees'. A thread that was interrupted may
  /// have stepped a counter without flagging it yet, so a Freeze looks at all. Returns what those steps stand
  /// for.
  Work take_steps(Steps& steps);
  /// As the thread ends. It may yet be met again, as the last thread is when it runs `exit`.
  void zero();
  /// Before the unit's memory goes away.
  void forget(const Unit& unit);

 private:
  bool make_room(unsigned unit, std::size_t first, std::size_t end, Steps& steps);
  void take_unit(unsigned unit, Steps& steps, Work& work);
  void take_chunk(unsigned unit, std::size_t first, Steps& steps, Work& work);

  std::vector<Bank> banks_;
  __opcount_chunk_flag* dirty_ = nullptr;
};

}  // namespace opcount::runtime
