// Addresses of the program's memory.
#pragma once
#include <algorithm>
#include <cstdint>

namespace opcount::runtime {

using Address = std::uintptr_t;

/// The bytes from `begin` up to, and without, `end`.
struct Range {
  Address begin = 0, end = 0;

  bool empty() const { return begin >= end; }
  bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  Range within(Range limits) const { return {std::max(begin, limits.begin), std::min(end, limits.end)}; }
  bool operator==(const Range&) const = default;
};

}  // namespace opcount::runtime
