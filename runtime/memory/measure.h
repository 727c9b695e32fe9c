// Touches -> their sizes: in all, by line and by owner.
#pragma once
#include <span>
#include <vector>

#include "memory/blocks.h"
#include "memory/touches.h"

namespace opcount::runtime {

struct Breakdown {
  std::map<LineId, FootprintSize> lines;
  SizeByOwner arrays;
};

/// A loop nearly always touches what it did one of the last few times, so those results are kept.
class Measurer {
 public:
  FootprintSize size_of(const Touches& touches);

  /// As `size_of`, and adds the parts to `sums`, which must be the same at each call.
  FootprintSize break_down(const Touches& touches, const std::vector<Block>& locals, const Blocks& blocks,
                           Breakdown& sums);

 private:
  struct Result {
    std::vector<Piece> pieces;
    FootprintSize size;
    std::vector<Block> locals, owners;
    std::uint64_t version_of_blocks = 0;
    std::vector<std::pair<FootprintSize*, FootprintSize>> parts;  ///< Each with its sum.
  };

  Result* known(const Touches& touches);
  Result& replace(Result* outdated, const Touches& touches);

  std::vector<Result> results_;
  std::size_t made_ = 0;
};

}  // namespace opcount::runtime
