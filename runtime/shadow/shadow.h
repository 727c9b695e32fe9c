// One thread's shadow: a direct-mapped cache of the flags that its probes set. A slot holds 512 flags of one
// plane, each for 1, 2, 4 or 8 bytes. Flags become bits of a footprint when their slot is wanted for others,
// and at the edge of a scope. Only the slots in use are looked at then.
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
  /// Where bytes go from now on, whole and by line. It must have been flushed. Returns what the thread's
  /// probes are to look at, which is null where there is nowhere to go.
  __opcount_slot* aim(Footprint* bytes, Footprint* lines);

  /// For a probe that missed: the flags that it is to set.
  __opcount_flag* miss(const Plane& plane, Range access);
  void add(const Plane& plane, StridedInterval elements);
  /// For bytes that lie in a slot already. This needs no Busy, just as a probe does not.
  static bool try_to_flag(__opcount_slot* slots, Address key, unsigned shift, Range bytes);

  void flush() {
    if (used_ != 0 || !waiting_.empty()) flush_all();
  }

 private:
  struct Flags {
    std::array<__opcount_flag, __opcount_slot_flags> flags;
    const Plane* plane;
    __opcount_slot* slot;
  };
  struct Waiting {
    const Plane* plane;
    StridedInterval elements;
  };

  /// Null if the bytes cannot have flags now.
  __opcount_flag* flags_for(const Plane& plane, Range bytes);
  void add_directly(const Plane& plane, Range bytes);
  void add_range(const Plane& plane, Range bytes);
  void add_each(const Plane& plane, StridedInterval elements);
  void scan(Flags& flags);
  void flush_all();

  Footprint *bytes_ = nullptr, *lines_ = nullptr;
  std::unique_ptr<__opcount_slot[]> slots_;
  std::vector<std::unique_ptr<Flags>> buffers_;  ///< The first `used_` are in slots; the others are clear.
  std::size_t used_ = 0;
  unsigned conflicts_ = 0;
  /// The columns of a matrix come one after another, and are far cheaper to mark once they have made rows.
  std::vector<Waiting> waiting_;
};

/// Flags that nobody reads, for a probe whose access has been dealt with.
__opcount_flag* unused_flags();

inline bool Shadow::try_to_flag(__opcount_slot* slots, Address key, unsigned shift, Range bytes) {
  const Address keyed = bytes.begin + key,
                count = std::rotr(bytes.end - bytes.begin, static_cast<int>(shift));
  const __opcount_slot& slot = slots[(keyed >> shift) / __opcount_slot_flags % __opcount_shadow_slots];
  const Address first = std::rotr(keyed - slot.__first, static_cast<int>(shift));
  if (count > __opcount_slot_flags || first > __opcount_slot_flags - count) return false;
  __opcount_set_flags(slot.__flags + first, count);
  return true;
}

}  // namespace opcount::runtime
