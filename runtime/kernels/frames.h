// Kernels, and the reps and launches that are open. Every thread that works for a frame shares it, and the
// last to leave adds its figures to the kernel. All of this needs the process lock.
#pragma once
#include <array>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "counters/unit.h"
#include "memory/blocks.h"
#include "output/events.h"

namespace opcount::runtime {

struct GpuShape {
  std::array<unsigned, 3> grid{}, block{};
  std::uint64_t shared_bytes = 0;  ///< Dynamic shared memory.

  std::uint64_t threads() const {
    return std::uint64_t{grid[0]} * grid[1] * grid[2] * block[0] * block[1] * block[2];
  }
  auto operator<=>(const GpuShape&) const = default;
};

struct KernelCounts : Breakdown {
  std::uint64_t reps = 0, launches = 0, iterations = 0, nanoseconds = 0;
  std::vector<std::vector<std::uint64_t>> counters;  ///< By unit, then by counter.
  FootprintSize by_launch, by_rep;
  Measurer measurer;
  std::map<unsigned, Work> threads;
  std::map<GpuShape, std::uint64_t> gpu_shapes;  ///< How many launches had each.
  std::set<std::string> notes;
};

struct Kernel : KernelCounts {
  Line line;  ///< The first of its marks, so that the order of execution does not matter.
};

class Rep {
 public:
  explicit Rep(Kernel& kernel);
  ~Rep();
  Rep(const Rep&) = delete;
  Rep& operator=(const Rep&) = delete;

  Kernel& kernel;
  RepLog log{kernel};
  std::vector<Block> local_arrays;  ///< Those declared before the rep began.
  Touches touches;
  int private_level = 0;  ///< The level of the OpenMP team in which one thread began it alone, or 0.
  bool outlived = false;  ///< A thread started inside it was still running at its end.
};

class Launch {
 public:
  struct Result {
    LoopRecord* loop;
    std::uint64_t iterations;
    FootprintSize size;
    Unit* unit;
    unsigned place;
  };

  /// The launch as one of the reps that it serves sees it.
  struct Share {
    std::shared_ptr<Rep> rep;
    /// An enclosing loop of unknown role. This launch stands only if that turns out a step loop.
    std::shared_ptr<Launch> host;
    Touches touches;
    std::vector<Result> hosted;
  };

  Launch(Unit& unit, unsigned loop, std::vector<Share> shares);
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  const Table::Loop& loop() const { return unit.table().loops[loop_]; }
  LoopRecord& record() const { return unit.loops[loop_]; }
  Share* share_of(const Rep& rep);
  void become_steps();

  Unit& unit;
  std::vector<Share> shares;
  LoopRole role;
  std::uint64_t iterations = 0;
  unsigned patience = 0;  ///< How many more inner loops it hosts while its role is undecided.
  bool absorbed = false;  ///< It has taken an inner loop for a part of itself.

 private:
  unsigned loop_;
};

/// A rep or a launch, on one thread's stack.
struct Frame {
  std::shared_ptr<Rep> rep;
  std::shared_ptr<Launch> launch;
  std::uint64_t iterations_before = 0;

  const void* identity() const { return rep ? static_cast<const void*>(rep.get()) : launch.get(); }
};

/// Adds to `target` what is not on a stack, or is in one of the arrays there.
void add_counted(const Touches& touches, std::span<const Block> local_arrays, Touches& target, bool by_line);

/// Gives the frames what a thread that works for them has touched, but for the stack memory that is no
/// footprint.
void add_touches(const Touches& touches, const std::vector<Frame>& frames);

}  // namespace opcount::runtime
