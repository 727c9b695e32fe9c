// Looks for the tile with the fewest misses, summed over the cache levels.
#pragma once
#include "trace/cache.h"
#include "trace/replay.h"
#include "trace/tiling.h"

namespace opcount::trace {

struct Candidate {
  Tile tile;
  std::vector<LevelCounts> counts;
  bool breaks_dependence = false;
};

/// By kernel, the best first: those that break no dependence, then by misses, then the largest. A kernel
/// without a nest has none. Sizes are powers of two, or a whole loop. Each pair of loops gets every pair of
/// sizes in turn, with the other loops at their best so far.
std::map<unsigned, std::vector<Candidate>> search_tiles(Archive& archive, const Scope& scope,
                                                        const std::vector<std::string>& order,
                                                        CachePool& pool);

}  // namespace opcount::trace
