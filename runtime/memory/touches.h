// The bytes that some code touched, by line, before anything is measured. Regular patterns stay a short list,
// which costs the same however much data it covers. Only what is irregular goes into bitmaps.
#pragma once
#include <map>
#include <vector>

#include "memory/footprint.h"

namespace opcount::runtime {

/// A line of source, numbered across all units.
using LineId = unsigned;

/// `count` rows of `length` bytes, `stride` bytes apart.
struct Piece {
  Address first = 0, length = 0, stride = 0;
  std::uint64_t count = 1;
  LineId line = 0;
  AccessMode mode{};

  Range row(std::uint64_t index) const { return {first + index * stride, first + index * stride + length}; }
  Range span() const { return {first, row(count - 1).end}; }
  bool operator==(const Piece&) const = default;
};

class Touches {
 public:
  /// A piece that is there already is not added again.
  void add(const Piece& piece);
  /// The bitmaps of a line, to add to.
  Footprint& scattered(LineId line) {
    if (!latest_ || latest_line_ != line) latest_ = &bitmaps_[latest_line_ = line];
    return *latest_;
  }
  void clear();
  void swap(Touches& other) noexcept;

  bool empty() const { return pieces_.empty() && bitmaps_.empty(); }
  const std::vector<Piece>& pieces() const { return pieces_; }
  const std::map<LineId, Footprint>& bitmaps() const { return bitmaps_; }

 private:
  void add_to_bitmaps(const Piece& piece);
  std::uint16_t& slot_of(const Piece& piece);

  std::vector<Piece> pieces_;
  std::vector<std::uint16_t> slots_;  ///< Open addressing, for a longer list: 1 + a position in it, or 0.
  bool has_overflowed_ = false;
  std::map<LineId, Footprint> bitmaps_;
  Footprint* latest_ = nullptr;
  LineId latest_line_ = 0;
};

}  // namespace opcount::runtime
