// Reuse distance: how many other lines a thread touched since it last touched this one, within a rep.
// A fully associative LRU cache misses where that reaches its number of lines.
#pragma once
#include <array>

#include "llvm/ADT/DenseMap.h"
#include "trace/event.h"

namespace opcount::trace {

class Reuse : public Analysis {
 public:
  /// The distances from `lines / 2` up to but not including `lines`, and the misses of a cache of `lines`.
  struct Point {
    std::uint64_t lines = 0, reuses = 0, misses = 0;
  };

  explicit Reuse(std::uint64_t line_bytes) : line_bytes(line_bytes) {}

  void take(Events events) override;

  /// For 1, 2, 4... lines, until only first touches miss.
  std::vector<Point> curve() const;

  const std::uint64_t line_bytes;
  std::uint64_t accesses = 0, first_touches = 0;

 private:
  void touch(std::uint64_t line);
  std::uint32_t lines_up_to(std::uint32_t time) const;
  void add(std::uint32_t time, int change);
  void renumber();

  std::array<std::uint64_t, 33> by_bit_width_{};
  llvm::DenseMap<std::uint64_t, std::uint32_t> latest_;  ///< When each line was last touched.
  std::vector<std::uint32_t> tree_;  ///< A Fenwick tree over time, with a 1 at each of those.
  std::uint32_t now_ = 0;
};

}  // namespace opcount::trace
