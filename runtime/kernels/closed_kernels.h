// Credits a closed kernel with the reps that its probe did not announce, from its counters alone.
#pragma once
#include "kernels/frames.h"

namespace opcount::runtime {

class Thread;

/// The kernel of a unit's mark, which is entered on its first rep.
Kernel& kernel_of(Unit& unit, unsigned index);

/// For the steps of a counter that were taken outside every rep. Returns the closed kernel that holds it, if
/// any.
Kernel* credit_unannounced(Unit& unit, unsigned counter, std::uint64_t steps);

/// The footprints of such a rep, which has no frames. The thread itself calls these.
class ShortRep {
 public:
  /// As the scopes of the probes.
  static constexpr unsigned rep_scope = ~0U, launch_scope = rep_scope - 1;

  bool is_open() const { return kernel_ != nullptr; }
  unsigned begin(Kernel& kernel);
  unsigned begin_launch(Thread& thread, LoopRecord& loop);
  /// Needs the process lock.
  void end(Thread& thread, unsigned scope);

 private:
  void take_bytes(Thread& thread);

  Kernel* kernel_ = nullptr;
  LoopRecord* loop_ = nullptr;
  Touches of_rep_, of_launch_;
};

}  // namespace opcount::runtime
