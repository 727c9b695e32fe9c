// A set of bytes for each way of touching them: one bit a byte, in pages that are allocated on demand.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "table/table.h"

namespace opcount::runtime {

using Address = std::uintptr_t;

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
};

class Footprint {
 public:
  static constexpr Address page_bytes = 4096;
  static constexpr unsigned modes = 3;
  using Bits = std::array<std::uint64_t, page_bytes / 64>;

  struct Page {
    Address start = 0;
    /// For each bit of AccessMode. Null when empty; all full pages share one bitmap.
    std::array<Bits*, modes> bits{};

    Range range() const { return {start, start + page_bytes}; }
    FootprintSize size() const;
    FootprintSize size_within(Range limits) const;
  };

  Footprint() = default;
  Footprint(Footprint&&) = default;
  Footprint& operator=(Footprint&&) = delete;
  ~Footprint() { clear(); }

  void add(Range range, AccessMode mode);
  /// `count` elements of `size` bytes, `stride` bytes apart.
  void add_strided(Address first, Address stride, std::uint64_t count, Address size, AccessMode mode);
  /// A flag of 0 or 1 for each `1 << shift` bytes from `first`, a multiple of 64, on. Returns how many are
  /// set.
  std::size_t add_marks(Address first, std::span<const std::uint8_t> marks, unsigned shift, AccessMode mode);
  void add(const Page& page);
  void add_within(const Page& page, Range limits);

  /// Takes time in proportion to the pages touched.
  void clear();

  bool empty() const { return pages_.empty(); }
  const std::vector<Page>& pages() const { return pages_; }
  FootprintSize size() const;

 private:
  Page& page_at(Address start);
  Page& insert_page(Address start);
  std::size_t slot_of(Address start) const;

  std::vector<Page> pages_;
  std::vector<std::uint32_t> slots_;  ///< Open addressing: 1 + a position in `pages_`, or 0.
  std::size_t latest_ = 0;
};

}  // namespace opcount::runtime
