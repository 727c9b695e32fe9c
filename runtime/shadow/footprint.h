// A set of bytes for each way of touching them. It is a hash table of regions of 64 pages, in which a full
// page is one bit. So its cost goes with the pages that are touched in part, not with the bytes.
#pragma once
#include <optional>
#include <span>

#include "shadow/page.h"
#include "table/table.h"

namespace opcount::runtime {

/// A line of source, numbered across all units.
using LineId = unsigned;
inline constexpr LineId no_line = 0;

inline constexpr Address line_bytes = 64;  ///< Of a cache line.

struct FootprintSize {
  std::uint64_t read = 0, written = 0, atomic = 0, touched = 0, cache_lines = 0;

  FootprintSize& operator+=(const FootprintSize& other) {
    return *this = {read + other.read, written + other.written, atomic + other.atomic,
                    touched + other.touched, cache_lines + other.cache_lines};
  }
  /// Neighbouring parts may share a line, so together they can have more than their whole.
  FootprintSize& operator-=(const FootprintSize& other) {
    return *this = {read - other.read, written - other.written, atomic - other.atomic,
                    touched - other.touched, cache_lines - std::min(cache_lines, other.cache_lines)};
  }
};

class Region {
 public:
  static constexpr Address bytes = 64 * PageView::bytes;
  static constexpr unsigned modes = 3;  ///< The bits of AccessMode.

  Region(Address start, LineId line) : start_(start), line_(line) {}

  Range range() const { return {start_, start_ + bytes}; }
  LineId line() const { return line_; }
  /// A bit for each page that may hold bytes.
  Word pages() const { return pages_; }
  /// From the first of those to the last.
  Range extent() const {
    return {start_ + std::countr_zero(pages_) * PageView::bytes,
            start_ + std::bit_width(pages_) * PageView::bytes};
  }
  /// `limits` lie inside the region.
  FootprintSize size_within(Range limits) const;

 private:
  friend class Footprint;

  struct Plane {
    Word full = 0, partial = 0;  ///< A bit for each page; none has both.
    Page* pages = nullptr;       ///< All 64, of which the partial ones are valid.

    PageView view(unsigned page) const {
      return partial >> page & 1 ? pages[page].view() : full >> page & 1 ? full_page : PageView{};
    }
    void fill(Word more) { partial &= ~(full |= more); }
    /// `bytes` are a view, or a range of offsets.
    template <class Bytes>
    void add(unsigned page, const Bytes& bytes, Arena& arena);
  };

  /// The pages that `limits` cover, and those that they reach.
  std::pair<Word, Word> pages_of(Range limits) const;
  Range offsets_in(unsigned page, Range limits) const;
  FootprintSize measure(Range limits) const;
  FootprintSize size_in_page(unsigned page, Range offsets) const;
  void add(Plane& plane, Range bytes, Arena& arena) const;
  void add(Plane& plane, const Plane& from, Range limits, Arena& arena) const;

  Address start_;
  LineId line_;
  Word pages_ = 0;
  std::array<Plane, modes> planes_;
  mutable std::optional<FootprintSize> size_;  ///< A rep often has just the bytes of its launch.
};

/// Bytes of different lines are kept apart.
class Footprint {
 public:
  void add(Range range, AccessMode mode, LineId line = no_line);
  void add(Address page, const PageView& bytes, AccessMode mode, LineId line = no_line);
  /// `limits` lie inside the region.
  void add(const Region& region, Range limits, LineId line);
  /// Adds what `other` has outside a range, and clears it.
  void take(Footprint& other, Range except);
  /// Moves its bytes in a range to addresses that no memory has.
  void move_away(Range range);

  /// Keeps its memory, and takes time in proportion to the regions.
  void clear();
  bool empty() const { return regions_.empty(); }
  std::span<const Region> regions() const { return regions_; }

 private:
  /// To be changed.
  Region& region_at(Address start, LineId line);
  std::uint32_t& slot_of(Address start, LineId line);

  std::vector<Region> regions_;
  std::vector<std::uint32_t> slots_;  ///< Open addressing: 1 + a position in `regions_`, or 0.
  Arena arena_;
};

}  // namespace opcount::runtime
