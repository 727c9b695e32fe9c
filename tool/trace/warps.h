// What a GPU would make of a kernel's launches. A lane is a CUDA thread, or else one iteration; consecutive
// lanes form warps and blocks, and blocks are dealt to chiplets in turn.
#pragma once
#include <map>

#include "llvm/ADT/DenseMap.h"
#include "trace/archive.h"
#include "trace/event.h"

namespace opcount::trace {

inline constexpr std::uint64_t sector_bytes = 32;

struct Grouping {
  unsigned warp = 32;
  unsigned block = 256;  ///< Iterations; a CUDA launch has its own blocks.
  unsigned chiplets = 8;
};

/// A request is what the lanes of one warp access at one site, in the same trip of each loop around it.
struct Requests {
  std::uint64_t requests = 0, sectors = 0;
  std::uint64_t bytes = 0;  ///< Distinct within each request.
  std::uint64_t shared_requests = 0, bank_conflicts = 0;

  double sectors_per_request() const { return requests == 0 ? 0 : static_cast<double>(sectors) / requests; }
  double efficiency() const {
    return sectors == 0 ? 0 : static_cast<double>(bytes) / (sectors * sector_bytes);
  }
};

class Warps : public Analysis {
 public:
  Warps(const Archive& archive, Grouping grouping) : grouping(grouping), archive_(archive) {}

  void take(Events events) override;

  Requests total() const;

  const Grouping grouping;
  std::map<unsigned, Requests> by_site;
  std::uint64_t private_accesses = 0;  ///< To a thread's own stack, which make no request.
  std::uint64_t blocks = 0;
  /// Whole sectors, each counted once a block, once a chiplet, once a launch, and once if chiplets share it.
  std::uint64_t block_bytes = 0, chiplet_bytes = 0, launch_bytes = 0, multi_chiplet_bytes = 0;

 private:
  /// Where a lane is in its loops. Lanes run together where their paths are equal.
  struct Lane {
    struct OpenLoop {
      unsigned loop;
      std::uint64_t outer_path, trips;
    };
    std::vector<OpenLoop> loops;
    std::uint64_t path = 0;

    void follow(const Event& event);
  };
  struct Part {
    std::uint64_t request;
    std::uint64_t lane;
    Event access;
  };
  struct SectorUse {
    std::uint64_t chiplets = 0;  ///< A bit each.
    std::uint64_t latest_block = 0;
  };

  void switch_to(std::uint64_t block, std::uint64_t lane, bool is_gpu_thread);
  void access(const Event& event);
  void use_sector(std::uint64_t sector);
  void settle_requests();
  void settle_global(std::span<const Part> request, Requests& counts);
  void settle_shared(std::span<Part> request, Requests& counts) const;

  const Archive& archive_;
  bool in_launch_ = false;
  std::uint64_t iterations_ = 0, block_ = 0, lane_number_ = 0;
  std::map<std::uint64_t, Lane> lanes_;
  Lane* lane_ = nullptr;  ///< Null before a launch's first iteration.
  std::vector<Part> parts_;
  llvm::DenseMap<std::uint64_t, unsigned> visits_;  ///< By lane, path and site.
  llvm::DenseMap<std::uint64_t, SectorUse> sectors_;
};

}  // namespace opcount::trace
