// One thread's shadow: a direct-mapped cache of the flags that its probes set. A slot holds 512 flags of one
// plane, each for 1, 2, 4 or 8 bytes. Flags become bits of a footprint when their slot is wanted for others,
// and at the end of their scope. Each depth sees the slots at another offset, so a scope finds none of its
// parent's, and looks only at those that it has used.
#pragma once
#include <memory>
#include <vector>

#include "opcount/flags.h"
#include "shadow/planes.h"

namespace opcount::runtime {

/// `count` elements of `size` bytes, each `stride` bytes above the one before.
struct StridedInterval {
  Address first = 0, size = 0, stride = 0;
  std::uint64_t count = 0;
};

class Shadow {
 public:
  /// Where bytes go from now on, whole and by line, in a scope at this depth. Returns what the thread's probes
  /// are to look at, which is null where there is nowhere to go.
  __opcount_slot* aim(Footprint* bytes, Footprint* lines, std::size_t depth);

  /// For a probe that missed: the flags that it is to set.
  __opcount_flag* miss(const Plane& plane, Range access);
  void add(const Plane& plane, StridedInterval elements);
  /// The flags of these bytes, if all lie in one slot already. This needs no Busy, just as a probe does not.
  static __opcount_flag* find(__opcount_slot* slots, Address key, unsigned shift, Address at, Address size);

  /// Before a scope begins inside the current one, whose flags may stay in their slots.
  void suspend();
  /// Of the current scope.
  void flush();
  void flush_all();

 private:
  struct Target {
    Footprint *bytes = nullptr, *lines = nullptr;

    template <class... Bytes>
    void add(const Plane& plane, const Bytes&... more) const {
      bytes->add(more..., plane.mode);
      if (plane.line != no_line) lines->add(more..., plane.mode, plane.line);
    }
  };
  struct Flags {
    std::array<__opcount_flag, __opcount_slot_flags> flags;
    const Plane* plane;
    __opcount_slot* slot;
    Target target;
    unsigned installed_at;
  };
  struct Waiting {
    const Plane* plane;
    StridedInterval elements;
  };

  /// Null if the bytes cannot have flags now.
  __opcount_flag* flags_for(const Plane& plane, Range bytes);
  Flags* buffer_for(__opcount_slot& slot, Address first);
  void add_range(const Plane& plane, Range bytes);
  template <unsigned Shift>
  void add_rows(const Plane& plane, StridedInterval elements);
  void add_each(const Plane& plane, StridedInterval elements);
  void scan(Flags& flags);
  void add_waiting();

  Target target_;
  std::size_t depth_ = 0;
  std::unique_ptr<__opcount_slot[]> table_;
  __opcount_slot* slots_ = nullptr;  ///< In the table.
  std::vector<std::unique_ptr<Flags>> buffers_;  ///< The first `used_` are in slots; the others are clear.
  std::size_t used_ = 0;
  unsigned misses_ = 0, replaced_ = 0;
  std::array<Address, 64> refused_{};  ///< Some of the latest that found their slot taken.
  /// The columns of a matrix come one after another, and are far cheaper to mark once they have made rows.
  std::vector<Waiting> waiting_;
};

/// Flags that nobody reads, for a probe whose access has been dealt with.
__opcount_flag* unused_flags();

inline void set_flags(__opcount_flag* first, Address count) {
  __opcount_set_flags(reinterpret_cast<Address>(first), 0, count);
}

inline __opcount_flag* flag_in(const __opcount_slot& slot, Address keyed, unsigned shift) {
  return reinterpret_cast<__opcount_flag*>(slot.__bias + (keyed >> shift));
}

inline __opcount_flag* Shadow::find(__opcount_slot* slots, Address key, unsigned shift, Address at, Address size) {
  const Address keyed = at + key, count = std::rotr(size, static_cast<int>(shift));
  const __opcount_slot& slot = slots[(keyed >> shift) / __opcount_slot_flags % __opcount_shadow_slots];
  const Address first = std::rotr(keyed - slot.__first, static_cast<int>(shift));
  return count <= __opcount_slot_flags && first <= __opcount_slot_flags - count ? flag_in(slot, keyed, shift) : nullptr;
}

/// Sets `count` rows of `width` flags, `step` apart.
inline void set_rows(__opcount_flag* flags, Address width, Address step, std::uint64_t count) {
  if (width == 1)
    for (; count != 0; --count, flags += step) set_flags(flags, 1);
  else
    for (; count != 0; --count, flags += step) set_flags(flags, width);
}

}  // namespace opcount::runtime
