// The touched bytes of one page, for each way of touching them. A bit stands for a granule of up to eight
// bytes: the largest to which all that was added is aligned.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "table/table.h"

namespace opcount::runtime {

using Address = std::uintptr_t;
using Word = std::uint64_t;

/// The bytes from `begin` up to, and without, `end`.
struct Range {
  Address begin = 0, end = 0;

  bool operator==(const Range&) const = default;
};

struct FootprintSize {
  std::uint64_t read = 0, written = 0, atomic = 0, touched = 0;

  FootprintSize& operator+=(const FootprintSize& other) {
    return *this = {read + other.read, written + other.written, atomic + other.atomic,
                    touched + other.touched};
  }
  FootprintSize& operator-=(const FootprintSize& other) {
    return *this = {read - other.read, written - other.written, atomic - other.atomic,
                    touched - other.touched};
  }
  FootprintSize operator*(std::uint64_t times) const {
    return {read * times, written * times, atomic * times, touched * times};
  }
};

/// Granules have `1 << shift` bytes.
constexpr unsigned largest_shift = 3;

class Page {
 public:
  static constexpr Address bytes = 16384;
  static constexpr unsigned modes = 3;
  static constexpr std::size_t words_at(unsigned shift) { return bytes / 64 >> shift; }

  explicit Page(Address start) : start_(start) {}

  // Limits must overlap the page, and may reach beyond it.
  void add(Range limits, AccessMode mode);
  /// A bit for each of its granules of `1 << shift` bytes.
  void add(const Word* bits, unsigned shift, AccessMode mode);
  void add(const Page& other);
  void add_within(const Page& other, Range limits);

  /// Equal sets may differ, if their granules do.
  bool operator==(const Page& other) const;
  Range range() const { return {start_, start_ + bytes}; }
  FootprintSize size() const { return size_within(range()); }
  FootprintSize size_within(Range limits) const;

 private:
  /// All full bitmaps are one, which is not freed.
  struct Release {
    void operator()(Word* bits) const;
  };
  using Bitmap = std::unique_ptr<Word[], Release>;

  Range offsets_of(Range limits) const;
  void refine(unsigned shift);
  void merge(Bitmap& into, const Word* from, unsigned shift);

  Address start_;
  unsigned shift_ = largest_shift;
  std::array<Bitmap, modes> bitmaps_;  ///< For each bit of AccessMode; null when empty.
};

}  // namespace opcount::runtime
