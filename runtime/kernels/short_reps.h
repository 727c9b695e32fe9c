// The footprints of the reps of closed kernels that are not announced, and so have no frames. A rep that
// touches what the last one did, or the same shapes elsewhere in the same arrays, takes no lock.
#pragma once
#include <array>
#include <map>

#include "kernels/frames.h"

namespace opcount::runtime {

class Thread;

/// One thread's. It calls these itself, without the lock.
class ShortReps {
 public:
  /// As the scopes of the probes.
  static constexpr unsigned rep_scope = ~0U, launch_scope = rep_scope - 1;

  bool is_open() const { return open_ != nullptr; }
  const std::vector<Block>& local_arrays() const { return local_arrays_; }
  unsigned begin(Thread& thread, Unit& unit, unsigned kernel);
  unsigned begin_launch(Thread& thread, LoopRecord& loop);
  void end(Thread& thread, unsigned scope);

  // These need the lock.
  /// Adds the repeated reps to their kernels.
  void settle();
  void forget() { patterns_.clear(), latest_ = nullptr; }

 private:
  /// A launch, or what ran between two.
  struct Stretch {
    LoopRecord* loop = nullptr;
    Touches touches;
  };
  /// A piece of a measured rep. Those with the same home may move within it, all by the same distance.
  struct Shape {
    Piece piece;
    std::size_t stretch;
    bool is_in_launch;
    Range home;
    std::size_t leader;  ///< The first with that home.
  };
  struct Pattern {
    Kernel* kernel = nullptr;
    std::uint64_t layout = 0, repeats = 0;
    std::vector<Shape> shapes;
    FootprintSize by_launch;
    Parts by_rep;

    void settle();
  };

  template <class Change>
  static void change(Thread& thread, Change how);
  void end_stretch(Thread& thread);
  bool repeats() const;
  void fold_stretches();
  void measure();
  void learn_shapes();

  std::map<std::pair<Unit*, unsigned>, Pattern> patterns_;
  decltype(patterns_)::value_type* latest_ = nullptr;
  std::uint64_t layout_ = 0;  ///< Of the process, when the local arrays were taken.
  std::vector<Block> local_arrays_;

  // Of the open rep.
  Pattern* open_ = nullptr;
  LoopRecord* loop_ = nullptr;
  std::array<Stretch, 8> stretches_;
  std::size_t stretch_count_ = 0;
  bool has_folded_ = false;
  Touches of_rep_, of_launch_;
  FootprintSize by_launch_;
};

}  // namespace opcount::runtime
