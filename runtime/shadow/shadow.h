// One thread's shadow: a direct-mapped cache in front of its footprints. A slot marks 512 granules of one
// plane, each of 1, 2, 4 or 8 bytes. A probe marks in flags, which take one store, and the runtime in bits,
// which take an eighth of the cache. Marks go to their footprint when the slot is wanted for others, and at
// the end of their scope. Each depth sees the slots at another offset, so a scope finds none of its parent's,
// and looks only at those that it has used.
#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "shadow/columns.h"
#include "shadow/planes.h"

namespace opcount::runtime {

class Shadow {
 public:
  /// Where bytes go from now on, whole and by line, in a scope at this depth. Returns what the thread's
  /// probes are to look at, which is null where there is nowhere to go.
  __opcount_slot* aim(Footprint* bytes, Footprint* lines, std::size_t depth);

  /// For a probe that missed: the flags that it is to set.
  __opcount_flag* miss(const Plane& plane, Range access);
  void add(const Plane& plane, Range bytes);
  void add(const Plane& plane, const StridedInterval& elements);
  /// For bytes that may continue those which the same place marked before. Its number is any that others
  /// rarely have.
  void add_row(unsigned place, const Plane& plane, Range bytes);
  Rows& rows_at(unsigned place) { return rows_[place % places]; }

  // These need no Busy, just as a probe does not. They return false where the above must do the work.
  static bool try_to_add(__opcount_slot* slots, Address key, unsigned shift, Address at, Address size);
  static bool try_to_add(__opcount_slot* slots, Address key, unsigned shift, StridedInterval elements);

  /// Before a scope begins inside the current one, whose marks may stay in their slots.
  void suspend();
  /// Of the current scope.
  void flush();
  void flush_all();

 private:
  static constexpr Address granules = __opcount_slot_granules, places = __opcount_places_of_rows;
  /// So many depths have offsets of their own. Bits see the slots further on, short of the next plane's
  /// offset.
  static constexpr std::size_t depths = 16, slots_per_depth = 31, offset_of_bits = 512;
  /// Flags for so many slots take 4 and 32 MB.
  static constexpr std::size_t freely_given = 7000, most_buffers = 56000;

  struct Target {
    Footprint *bytes = nullptr, *lines = nullptr;

    template <class... Bytes>
    void add(const Plane& plane, const Bytes&... more) const {
      bytes->add(more..., plane.mode);
      if (plane.line != no_line) lines->add(more..., plane.mode, plane.line);
    }
  };
  enum Kind : unsigned { Flags, Bits };
  /// Its marks follow it in memory.
  struct alignas(16) Buffer {
    Target target;
    const Plane* plane;
    __opcount_slot* slot;
    unsigned position;  ///< In `used_`.
    unsigned installed_at;
    Kind kind;
  };
  struct Waiting {
    const Plane* plane;
    StridedInterval elements;
  };

  static __opcount_slot& slot_of(__opcount_slot* slots, Address granule) {
    return slots[granule / granules % __opcount_shadow_slots];
  }
  static void set_bits(Word* words, Address first, Word bits);
  static void set_rows(Word* words, Address first, Address width, Address step, std::uint64_t count);
  /// The marks around a granule, whose slot it takes if need be. Null if it cannot have that now.
  template <Kind kind>
  std::byte* marks_for(const Plane& plane, Address granule);
  std::optional<unsigned> contest(__opcount_slot& slot, Address first);
  void make_buffer(Kind kind);
  bool install(Kind kind, const Plane& plane, __opcount_slot& slot, Address first);
  void add_each(const Plane& plane, const StridedInterval& elements);
  void end_rows(unsigned place);
  void add_rows_and_columns();
  void add_waiting();
  void drain(Buffer& buffer);
  void drain_newest();

  Target target_;
  std::size_t depth_ = 0;
  std::unique_ptr<__opcount_slot[]> table_;
  std::unique_ptr<std::uint16_t[]> challengers_;  ///< By slot: a hash of the last that found it taken.
  __opcount_slot* slots_ = nullptr;               ///< In the table.
  Arena arena_;
  std::vector<Buffer*> used_;                  ///< Those of inner scopes come last.
  std::array<std::vector<Buffer*>, 2> clear_;  ///< By kind.
  unsigned misses_ = 0, evicted_ = 0, replaced_ = 0;
  std::array<Rows, places> rows_;
  std::array<Word, places / 64> open_places_{};
  /// The columns of a matrix come one after another, and are far cheaper to mark once they have made rows.
  std::vector<Waiting> waiting_;
  Columns columns_;
};

/// Flags that nobody reads, for a probe whose access has been dealt with.
__opcount_flag* unused_flags();

/// A buffer has a spare word at its end, so this need not ask whether they reach into the next.
[[gnu::no_sanitize_thread]] inline void Shadow::set_bits(Word* words, Address first, Word bits) {
  const Word low = bits << first % 64;
  words[first / 64] |= low;
  words[first / 64 + 1] |= std::rotl(bits, static_cast<int>(first % 64)) ^ low;
}

/// Of at most 64 bits each, and as many at a time as a word holds.
inline void Shadow::set_rows(Word* words, Address first, Address width, Address step, std::uint64_t count) {
  Word pattern = all_bits >> (64 - width);
  Address last = first + step * (count - 1);
  for (; count > 1 && step <= 32; count /= 2, last -= step, step *= 2) pattern |= pattern << step;
  for (; first < last; first += step) set_bits(words, first, pattern);
  set_bits(words, last, pattern);
}

[[gnu::no_sanitize_thread]] inline bool Shadow::try_to_add(__opcount_slot* slots, Address key, unsigned shift,
                                                           Address at, Address size) {
  const Address granule = std::rotr(at, static_cast<int>(shift)) + key,
                width = std::rotr(size, static_cast<int>(shift));
  const __opcount_slot& slot = slot_of(slots + offset_of_bits, granule);
  const Address first = granule - slot.__first;
  if (width - 1 >= 64 || first > granules - width) return false;
  set_bits(reinterpret_cast<Word*>(slot.__marks), first, all_bits >> (64 - width));
  return true;
}

[[gnu::no_sanitize_thread]] inline bool Shadow::try_to_add(__opcount_slot* slots, Address key, unsigned shift,
                                                           StridedInterval elements) {
  const auto in_granules = [&](Address bytes) { return std::rotr(bytes, static_cast<int>(shift)); };
  const Address granule = in_granules(elements.first) + key, width = in_granules(elements.size),
                step = in_granules(elements.stride), steps = elements.count - 1;
  const __opcount_slot& slot = slot_of(slots + offset_of_bits, granule);
  const Address first = granule - slot.__first;
  if (width - 1 >= 64 || (first | step | steps) >= granules || first + step * steps + width > granules)
    return false;
  set_rows(reinterpret_cast<Word*>(slot.__marks), first, width, step, elements.count);
  return true;
}

}  // namespace opcount::runtime
