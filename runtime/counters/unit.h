// One instrumented unit, and the counts that its threads have handed in. It outlives its shared library.
#pragma once
#include <array>
#include <atomic>
#include <compare>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/lock.h"
#include "opcount/abi.h"
#include "table/table.h"

namespace opcount::runtime {

/// The part of the counts that is kept for each thread.
struct Work {
  std::uint64_t flops = 0, bytes_loaded = 0, bytes_stored = 0, operations = 0;

  void add(Quantity quantity, std::uint64_t amount);
  void add(const Work& each, std::uint64_t times = 1) {
    flops += each.flops * times;
    bytes_loaded += each.bytes_loaded * times;
    bytes_stored += each.bytes_stored * times;
    operations += each.operations * times;
  }
  Work operator-(const Work& part) const {
    return {flops - part.flops, bytes_loaded - part.bytes_loaded, bytes_stored - part.bytes_stored,
            operations - part.operations};
  }
};

struct Line {
  std::string file;
  unsigned number = 0;

  auto operator<=>(const Line&) const = default;
};

/// `counts[position]`, growing the vector to hold it.
template <class T>
T& grown_at(std::vector<T>& counts, std::size_t position) {
  if (position >= counts.size()) counts.resize(position + 1);
  return counts[position];
}

struct LoopRecord {
  std::uint64_t launches = 0;
  std::atomic<bool> ran_as_steps = false;
};

struct Kernel;

/// Members need the lock unless they say otherwise.
class Unit {
 public:
  struct Callee {
    unsigned counter;
    std::uint64_t times;
  };

  /// Without `code`, the table starts empty and grows by `add_row`: the wrapper types count there.
  Unit(const __opcount_unit* code, unsigned index);

  /// Null once unloaded.
  const __opcount_unit* code() const { return code_; }
  unsigned index() const { return index_; }
  void unload();

  /// Parsed on first use, since most units of a large program never run. Needs no lock.
  Table& table() { return is_parsed_.load(std::memory_order_acquire) ? table_ : parse_table(); }
  Line line_at(unsigned place);
  /// Needs no lock in a unit that was loaded, as its table never grows.
  const Work& work_of(unsigned counter) {
    table();
    return grown_at(work_, counter);
  }
  /// Once its table is parsed, and as `work_of`: that of a counter and its callees.
  const Work& work_with_callees(unsigned counter) const { return work_with_callees_[counter]; }
  /// Once its table is parsed: the counters that have no probe, and step along with this one. Needs no lock.
  std::span<const Callee> callees_of(unsigned counter) const {
    return counter < callees_.size() ? callees_[counter] : std::span<const Callee>();
  }
  void add_row(const Table::Row& row);

  std::vector<std::uint64_t> totals;  ///< By counter; empty while all are zero.
  std::vector<LoopRecord> loops;
  std::vector<std::atomic<Kernel*>> kernels;  ///< By mark; null until its first rep.
  std::vector<unsigned> closed_kernels;       ///< By counter: 1 + the mark of the one that holds it, or 0.
  std::set<unsigned> taken_branches;
  bool has_traffic = false;  ///< It was instrumented at that level.

 private:
  Table& parse_table();
  void weigh(const Table::Row& row);
  void follow(const Table::Link& link);

  const __opcount_unit* code_;
  unsigned index_;
  std::string saved_text_;
  Table table_;
  std::atomic<bool> is_parsed_;
  std::vector<Work> work_, work_with_callees_;
  std::vector<std::vector<Callee>> callees_;
};

/// The counters of a unit that flag one slot of `__opcount_dirty`.
struct Chunk {
  unsigned unit, first;
  const Chunk* next;
};

/// All that were ever loaded, after the wrappers' own. Only the atomics may be read without the lock.
struct Units {
  Units() { add(nullptr); }
  Unit& add(const __opcount_unit* code);
  Unit& of_wrappers() { return *all.front(); }

  std::vector<std::unique_ptr<Unit>> all;
  static inline constinit std::atomic<std::size_t> count = 0;
  static inline constinit std::array<std::atomic<const Chunk*>, __opcount_slots> chunks{};
};
inline Units& units() { return immortal<Units>(); }

/// A library's constructor can reach a unit before that unit's own has run, through an inline function.
inline Unit& unit_of(const __opcount_unit* code) {
  if (!code->__state) [[unlikely]]
    __opcount_load(const_cast<__opcount_unit*>(code));
  return *static_cast<Unit*>(code->__state);
}

}  // namespace opcount::runtime
