// A walk down a column takes a slot for each element, and a nest makes much the same walk again and again.
// This remembers which rows of each column the current scope has had.
#pragma once
#include <vector>

#include "shadow/rows.h"

namespace opcount::runtime {

class Columns {
 public:
  /// Notes the elements, of the plane with this key, and returns those that may be new.
  StridedInterval add(Address key, const StridedInterval& elements) {
    if (all_.empty()) all_.resize(remembered);
    const auto [first, size, stride, count] = elements;
    const Column::Identity identity{scope_, key, size, stride, first % stride};
    Column& column = all_[(identity.offset / size + key / __opcount_slot_granules) % remembered];
    Range rows{first / stride, first / stride + count};
    const Range had = column.rows;
    if (column.identity != identity || rows.begin > had.end || had.begin > rows.end) {
      column = {identity, rows};
      return elements;
    }
    column.rows = {std::min(rows.begin, had.begin), std::max(rows.end, had.end)};
    if (rows.begin >= had.begin) rows.begin = std::min(had.end, rows.end);
    if (rows.begin < had.begin && rows.end <= had.end) rows.end = had.begin;
    return {rows.begin * stride + identity.offset, size, stride, rows.end - rows.begin};
  }

  void forget() { ++scope_; }

 private:
  static constexpr std::size_t remembered = 4096;

  struct Column {
    struct Identity {
      std::uint64_t scope;
      Address key, size, stride, offset;

      bool operator==(const Identity&) const = default;
    } identity;
    Range rows;
  };

  std::vector<Column> all_;
  std::uint64_t scope_ = 0;
};

}  // namespace opcount::runtime
