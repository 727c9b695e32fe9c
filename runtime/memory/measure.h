// Touches -> their sizes: in all, by line and by owner.
#pragma once
#include <list>
#include <vector>

#include "memory/blocks.h"
#include "memory/touches.h"

namespace opcount::runtime {

struct Breakdown {
  std::map<LineId, FootprintSize> lines;
  SizeByOwner arrays;
};

struct Parts {
  FootprintSize whole;
  std::vector<std::pair<FootprintSize*, FootprintSize>> shares;  ///< Each with its sum in a Breakdown.

  void add_to_sums(std::uint64_t times) const {
    for (const auto& [sum, size] : shares) *sum += size * times;
  }
};

/// A loop nearly always touches what it did one of the last few times, so those results are kept.
class Measurer {
 public:
  FootprintSize size_of(const Touches& touches);

  /// The parts are to be added to `sums`, which must be the same at each call. Valid until the next.
  const Parts& break_down(const Touches& touches, const std::vector<Block>& locals, const Blocks& blocks,
                          Breakdown& sums);

 private:
  struct Result {
    std::vector<Piece> pieces;
    std::map<LineId, Footprint> bitmaps;
    Parts parts;
    std::vector<Block> locals, owners;
    std::uint64_t version_of_blocks = 0;
  };

  Result* known(const Touches& touches);
  Result& replace(Result* outdated, const Touches& touches);

  std::list<Result> results_;  ///< The latest last.
};

}  // namespace opcount::runtime
