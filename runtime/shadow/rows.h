// The ranges that one loop marks are mostly the rows of a matrix, or follow each other. They wait in an
// `__opcount_rows`, where a probe adds one more without a call, until that pattern breaks or their scope
// ends.
#pragma once
#include <cstdint>
#include <utility>

#include "base/address.h"
#include "opcount/abi.h"

namespace opcount::runtime {

/// `count` elements of `size` bytes, each `stride` bytes above the one before.
struct StridedInterval {
  Address first = 0, size = 0, stride = 0;
  std::uint64_t count = 0;

  /// From its last element, which may be its lowest.
  static StridedInterval ending_at(Address last, Address size, std::int64_t stride, std::uint64_t count) {
    if (stride < 0) return {last, size, -static_cast<Address>(stride), count};
    return {last - stride * (count - 1), size, static_cast<Address>(stride), count};
  }
};

/// What the runtime knows of the rows of one place, beside what the probes see.
class Rows {
 public:
  /// Of the plane with this key.
  void begin(__opcount_rows& seen, Address key, Range first) {
    first_ = first;
    seen = {__opcount_counter{first.end}, __opcount_counter{key}, {}, {}};
  }

  /// False if the bytes do not continue them.
  [[gnu::no_sanitize_thread]] bool extend(__opcount_rows& seen, Address key, Range row) const {
    const Address size = row.end - row.begin;
    if (key != seen.__key) return false;
    if (row.begin != seen.__next || (size != seen.__size && seen.__size != 0)) {
      if (seen.__size != 0 || seen.__next != first_.end || size != first_.end - first_.begin) return false;
      seen.__size = __opcount_counter{size};
      seen.__gap = __opcount_counter{row.begin - first_.end};
    }
    seen.__next = __opcount_counter{row.end + seen.__gap};
    return true;
  }

  [[gnu::no_sanitize_thread]] StridedInterval end(__opcount_rows& seen) {
    const __opcount_rows rows = std::exchange(seen, {});
    const Address span = rows.__next - first_.begin;
    const auto stride = static_cast<std::int64_t>(rows.__size + rows.__gap);
    const std::uint64_t count = stride == 0 ? 1 : static_cast<std::int64_t>(span) / stride;
    const bool were_few =
        stride != 0 ? count < few : rows.__size == 0 && span < few * (first_.end - first_.begin);
    early_breaks_ = were_few ? early_breaks_ + 1 : 0;
    if (early_breaks_ == few) rest_ = rows_in_a_rest, early_breaks_ = 0;
    return rows.__size == 0 ? StridedInterval{first_.begin, span, 0, 1}
                            : StridedInterval::ending_at(rows.__next - stride, rows.__size, stride, count);
  }

  /// Rows that keep breaking their pattern are marked at once for a while. This counts one of those.
  bool is_resting() {
    if (rest_ == 0) return false;
    --rest_;
    return true;
  }

 private:
  static constexpr unsigned few = 4, rows_in_a_rest = 256;

  Range first_;
  unsigned early_breaks_ = 0, rest_ = 0;
};

}  // namespace opcount::runtime
