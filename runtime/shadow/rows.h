// The ranges that one place in the program marks are mostly the rows of a matrix, or follow each other. They
// wait here, where one more costs a compare and an addition, until that pattern breaks or their scope ends.
#pragma once
#include <cstdint>

#include "base/address.h"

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

class Rows {
 public:
  /// Shorter ones are as quickly marked at once, while the program waits for its own data.
  static constexpr Address shortest = 512;

  Rows() = default;
  /// Of the plane with this key.
  Rows(Address key, Range first) : key_(key), last_(first.begin), size_(first.end - first.begin), count_(1) {}

  /// False if the bytes do not continue them.
  [[gnu::no_sanitize_thread]] bool extend(Address key, Address at, Address size) {
    if (key != key_) return false;
    if (count_ == 1) {
      if (at == last_ + size_) return size_ += size, true;
      if (size < shortest) return false;
      stride_ = at - last_;
    }
    if (size != size_ || at != last_ + stride_) return false;
    last_ = at;
    return ++count_, true;
  }

  bool empty() const { return count_ == 0; }
  Address key() const { return key_; }
  StridedInterval elements() const {
    return StridedInterval::ending_at(last_, size_, static_cast<std::int64_t>(stride_), count_);
  }

 private:
  Address key_ = 0, last_ = 0, size_ = 0, stride_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace opcount::runtime
