// The threads' stacks. Their bytes are in no footprint, but for the arrays that a rep found there.
#pragma once
#include <atomic>
#include <memory>
#include <vector>

#include "shadow/blocks.h"

namespace opcount::runtime {

/// A place among nested reps.
struct Nesting {
  std::uint64_t outermost = 0;  ///< A number that only that rep has.
  unsigned depth = 0;           ///< How many reps are open.
};

struct LocalArray {
  Block block;
  Nesting declared;

  /// Whether it was there before the rep whose own code has this nesting.
  bool precedes(Nesting rep) const {
    return declared.outermost != rep.outermost || declared.depth < rep.depth;
  }
};
using LocalArrays = std::vector<LocalArray>;

/// Its thread changes it without a lock, while others may read it.
class Stack {
 public:
  explicit Stack(Range range = {}) : range(range) {}

  unsigned size() const { return size_.load(std::memory_order_relaxed); }
  void add(const LocalArray& array);
  void shrink_to(unsigned size) { size_.store(std::min(size, this->size()), std::memory_order_relaxed); }
  /// A longjmp runs no cleanups, and leaves the arrays of frames that lie below the caller's.
  void drop_abandoned();
  /// An array without a scope of its own outlives the rep that declared it.
  void limit_depth(unsigned depth);

  /// Appends its arrays that overlap `limits`, and precede `rep`.
  void find_arrays(Range limits, Nesting rep, LocalArrays& found) const;

  Range range;  ///< Fixed before it is among the Stacks.

 private:
  std::vector<std::unique_ptr<LocalArray[]>> buffers_;  ///< A reader may still be in an older one.
  std::atomic<LocalArray*> arrays_ = nullptr;
  std::atomic<unsigned> size_ = 0;
  unsigned capacity_ = 0;
};

/// Needs the lock, but for `version`.
class Stacks {
 public:
  using List = std::vector<std::shared_ptr<const Stack>>;

  void add(std::shared_ptr<const Stack> stack);
  void remove(const Stack& stack);
  /// By address.
  const List& all() const { return all_; }

  static inline constinit std::atomic<std::uint64_t> version = 0;

 private:
  List all_;
};
inline Stacks& stacks() { return immortal<Stacks>(); }

/// Calls malloc.
Range stack_of(pthread_t thread);

}  // namespace opcount::runtime
